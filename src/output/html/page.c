/* The page's frame, its tables, and the model's text. */
#include "output/html/page.h"

#include <string.h>

#include "output/formats.h"
#include "output/grid.h"
#include "result/words.h"

/* Unless a check failed, a table longer than the first number starts folded, and it ends at the second. */
enum { MOST_OPEN_ROWS = 16, MOST_ROWS = 600 };
enum { MOST_LINES = 5000, MOST_CHARACTERS = 1000 };

static const char STYLE[] = {
#include "style.inc"
    0};

void page_add(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page->text, markup);
}

void page_end_with_scenario(Page *page) {
    if (page->summary->scenario_count > 1)
        page_add(page, ", in the scenario <b>%s</b>", page->summary->scenarios[page->scenario].name);
    page_add(page, ".");
}

char *typeset(const char *text) {
    GString *set = g_string_new(text);
    g_string_replace(set, " -> ", " → ", 0);
    g_string_replace(set, " +/- ", " ± ", 0);
    return g_string_free(set, FALSE);
}

static void add_cell(Page *page, const char *cell) {
    static const char *const badges[] = {"pass", "fail", "inconclusive", "best", NULL};
    g_autofree char *text = typeset(cell);
    if (g_strv_contains(badges, text))
        page_add(page, "<td><span class=\"badge %s\">%s</span>", text, text);
    else
        page_add(page, "<td>%s", text);
}

static bool has_cell(char **line, const char *text) {
    for (int i = 1; i < GRID_COLUMNS; i++)
        if (g_strcmp0(line[i], text) == 0) return true;
    return false;
}

/* A scenario's line is indented beneath its entity's. */
static bool is_scenario(char **line) { return strspn(line[0], " ") > 2; }

/* The first lines, and past them those that failed a check, each beneath its entity. */
static GPtrArray *lines_to_show(const GPtrArray *grid) {
    GPtrArray *lines = g_ptr_array_new();
    char **owed_entity = NULL;
    for (guint row = 1; row < grid->len && lines->len < 2 * MOST_ROWS; row++) {
        char **line = grid->pdata[row];
        bool is_shown = row <= MOST_ROWS || has_cell(line, "fail");
        if (!is_scenario(line)) owed_entity = is_shown ? NULL : line;
        if (is_shown && owed_entity) g_ptr_array_add(lines, g_steal_pointer(&owed_entity));
        if (is_shown) g_ptr_array_add(lines, line);
    }
    return lines;
}

void page_add_table(Page *page, const GPtrArray *grid) {
    g_autoptr(GPtrArray) lines = lines_to_show(grid);
    bool is_used[GRID_COLUMNS] = {false}, has_failure = false, has_pass = false;
    for (guint row = 0; row < lines->len; row++) {
        char **line = lines->pdata[row];
        for (int i = 1; i < GRID_COLUMNS; i++) is_used[i] |= line[i] != NULL;
        has_failure |= has_cell(line, "fail");
        has_pass |= has_cell(line, "pass");
    }
    bool is_folded = lines->len > MOST_OPEN_ROWS && !has_failure;
    if (is_folded)
        page_add(page, "<details><summary>The figures, in %u rows%s</summary>", lines->len,
                 has_pass ? ", none of which fails" : "");
    page_add(page, "<div class=\"scroll\"><table><thead><tr><td>");
    char **headings = grid->pdata[0];
    for (int i = 1; i < GRID_COLUMNS; i++)
        if (is_used[i]) page_add(page, "<th>%s", headings[i] ? headings[i] : "");
    page_add(page, "<tbody>\n");
    for (guint row = 0; row < lines->len; row++) {
        char **line = lines->pdata[row];
        g_autofree char *name = g_strchug(typeset(line[0]));
        page_add(page, "<tr><th class=\"%s\">%s", is_scenario(line) ? "scenario" : "entity", name);
        for (int i = 1; i < GRID_COLUMNS; i++)
            if (is_used[i]) add_cell(page, line[i]);
        page_add(page, "\n");
    }
    page_add(page, "</table></div>");
    if (lines->len < grid->len - 1)
        page_add(page, "<p class=\"note\">%s more rows are left out; <code>--format csv</code> has them.</p>",
                 grouped(grid->len - 1 - lines->len).text);
    if (is_folded) page_add(page, "</details>");
}

static void add_header(Page *page) {
    const Result *result = page->result;
    g_autofree char *name = g_path_get_basename(result->outline.sources[0].path),
                    *subtitle = study_subtitle(result);
    page_add(
        page,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s: %s</title>\n",
        name, subtitle);
    g_string_append_printf(page->text, "<style>\n%s</style></head>\n", STYLE);
    page_add(page, "<body><header><h1>%s</h1><p>%s</p></header>\n<main>\n", name, subtitle);

    g_autoptr(GPtrArray) remarks = result_remarks(result), cautions = result_cautions(result);
    for (guint i = 0; i < cautions->len; i++)
        page_add(page, "<p class=\"caution\">%s</p>\n", (const char *)cautions->pdata[i]);
    page_add(page, "<ul class=\"remarks\">");
    for (guint i = 0; i < remarks->len - cautions->len; i++)
        page_add(page, "<li>%s\n", (const char *)remarks->pdata[i]);
    page_add(page, "</ul>\n");
}

static void add_source(Page *page, int file) {
    const Source *source = &page->result->outline.sources[file];
    g_autofree char *text = g_strchomp(g_strdup(source->text));
    g_auto(GStrv) lines = g_strsplit(text, "\n", MOST_LINES + 1);
    page_add(page, "<article class=\"long\"><h3>%s</h3><ol class=\"source\">\n", source->path);
    bool is_cut = g_strv_length(lines) > MOST_LINES;
    for (int i = 0; i < MOST_LINES && lines[i]; i++) {
        g_autofree char *line = abridged(lines[i], MOST_CHARACTERS);
        is_cut |= strcmp(line, lines[i]) != 0;
        page_add(page, "<li id=\"line-%d-%d\">%s</li>\n", file, i + 1, line);
    }
    page_add(page, "</ol>");
    if (is_cut)
        page_add(page, "<p class=\"note\">This text is cut short; the result file has all of it.</p>");
    page_add(page, "</article>\n");
}

static void add_model(Page *page) {
    g_autofree char *command = result_command(page->result);
    page_add(page,
             "<section id=\"model\"><h2>The model</h2><p>This command gives the same figures again.</p>\n"
             "<pre class=\"command\">%s</pre>\n",
             command);
    for (int file = 0; file < page->result->outline.source_count; file++) add_source(page, file);
    page_add(page, "</section>\n");
}

/* The best one, or else the first that --best has not dropped. */
static int featured_scenario(const Result *result) {
    for (int s = 0; s < result->summary->scenario_count; s++)
        if (!result->dropped[result->summary->scenarios[s].point]) return s;
    return 0;
}

char *abridged(const char *text, long most) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_utf8_strlen(valid, -1) <= most) return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, most - 1) = '\0';
    return g_strconcat(valid, "…", NULL);
}

void html_append(GString *text, const Result *result, Messages *messages) {
    g_autoptr(GString) markup = g_string_new(NULL);
    Page page = {.text = markup,
                 .result = result,
                 .summary = result->summary,
                 .messages = messages,
                 .scenario = featured_scenario(result)};
    add_header(&page);
    add_estimates(&page);
    add_routing(&page);
    add_samples(&page);
    add_warmup(&page);
    add_model(&page);
    page_add(&page, "</main><footer>gpssmc %s · model SHA-256 %s</footer></body></html>\n", GPSSMC_VERSION,
             result->outline.sha256);
    /* A file's name may be in any encoding. */
    g_autofree char *valid = g_utf8_make_valid(markup->str, -1);
    g_string_append(text, valid);
}
