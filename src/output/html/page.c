/* The page's frame, its tables, and the model's text. */
#include "output/html/page.h"

#include <string.h>

#include "output/formats.h"
#include "output/grid.h"
#include "result/words.h"

/* A longer table starts folded unless a check failed, and none has more rows than the second. */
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

void page_add_table(Page *page, const GPtrArray *grid) {
    bool is_used[GRID_COLUMNS] = {false}, has_failure = false, has_pass = false;
    guint count = MIN(grid->len, MOST_ROWS + 1);
    for (guint row = 1; row < count; row++) {
        char **line = grid->pdata[row];
        for (int i = 1; i < GRID_COLUMNS; i++) {
            is_used[i] |= line[i] != NULL;
            has_failure |= g_strcmp0(line[i], "fail") == 0;
            has_pass |= g_strcmp0(line[i], "pass") == 0;
        }
    }
    bool is_folded = count - 1 > MOST_OPEN_ROWS && !has_failure;
    if (is_folded)
        page_add(page, "<details><summary>The figures, in %u rows%s</summary>", count - 1,
                 has_pass ? ", none of which fails" : "");
    page_add(page, "<div class=\"scroll\"><table><thead><tr><td>");
    char **headings = grid->pdata[0];
    for (int i = 1; i < GRID_COLUMNS; i++)
        if (is_used[i]) page_add(page, "<th>%s", headings[i] ? headings[i] : "");
    page_add(page, "<tbody>\n");
    for (guint row = 1; row < count; row++) {
        char **line = grid->pdata[row];
        size_t indent = strspn(line[0], " ");
        g_autofree char *name = typeset(line[0] + indent);
        page_add(page, "<tr><th class=\"%s\">%s", indent > 2 ? "scenario" : "entity", name);
        for (int i = 1; i < GRID_COLUMNS; i++)
            if (is_used[i]) add_cell(page, line[i]);
        page_add(page, "\n");
    }
    page_add(page, "</table></div>");
    if (count < grid->len)
        page_add(page, "<p class=\"note\">%s more rows are left out; <code>--format csv</code> has them.</p>",
                 grouped(grid->len - count).text);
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
