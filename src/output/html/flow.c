/* The flow diagram, as a graph for dot for each sheet. */
#include <math.h>
#include <string.h>

#include "output/html/flow_graph.h"
#include "output/html/page.h"
#include "result/words.h"

enum { MOST_SHEETS = 60, MOST_ARROWS = 48 /* on a sheet */, MOST_LISTED = 10 /* blocks of a stretch */ };
enum { MOST_LABEL = 20, MOST_STATEMENT = 36 };

static const char LOOK[] = "graph [bgcolor=transparent, nodesep=0.3, ranksep=0.25];\n"
                           "node [shape=box, style=\"rounded,filled\", color=\"#9aa5b1\", fontname=Courier, "
                           "fontsize=10, height=0.3, "
                           "margin=\"0.1,0.06\"];\n"
                           "edge [fontname=Courier, fontsize=10, arrowsize=0.6];\n";

typedef struct {
    const Page *page;
    GString *script;
    GPtrArray *files; /* the lines of each source */
    guint *line_counts;
} Diagram;

/* For one of dot's HTML-like labels, in which a backslash still escapes and a control character is an error.
 */
static void append_text(GString *script, const char *text, long most) {
    g_autofree char *shown = abridged(text, most);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at = shown; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(plain, g_unichar_isprint(g_utf8_get_char(at)) ? g_utf8_get_char(at) : '?');
    g_string_replace(plain, "\\", "\\\\", 0);
    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);
    g_string_append(script, escaped);
}

/* From the verb up to any comment, with single spaces. */
static char *statement_of(const Diagram *diagram, const BlockOutline *block) {
    Place place = block->place;
    if (place.line < 1 || (guint)place.line > diagram->line_counts[place.file]) return g_strdup(block->verb);
    const char *at = ((char **)diagram->files->pdata[place.file])[place.line - 1];
    for (int column = 1; column < place.column && *at; column++) at = g_utf8_next_char(at);
    GString *statement = g_string_new(NULL);
    for (bool is_quoted = false; *at && (is_quoted || *at != ';'); at++) {
        is_quoted ^= *at == '"';
        if (!g_ascii_isspace(*at) || !g_ascii_isspace(at[1]))
            g_string_append_c(statement, g_ascii_isspace(*at) ? ' ' : *at);
    }
    return g_strchomp(g_string_free(statement, FALSE));
}

static void append_block(const Diagram *diagram, const BlockOutline *block, bool is_entry) {
    g_autofree char *statement = statement_of(diagram, block);
    /* A block with no label shows its number where a table or a tag refers to it. */
    if (!g_ascii_isdigit(*block->name) || block->is_routing_site || is_entry) {
        g_string_append(diagram->script, "<b>");
        append_text(diagram->script, block->name, MOST_LABEL);
        g_string_append(diagram->script, "</b> ");
    }
    append_text(diagram->script, statement, MOST_STATEMENT);
    g_string_append(diagram->script, "<br align=\"left\"/>");
}

static void append_stretch(const Diagram *diagram, const Stretch *stretch, int index) {
    const Outline *outline = &diagram->page->result->outline;
    const BlockOutline *first = &outline->blocks[stretch->first], *last = &outline->blocks[stretch->last];
    bool is_entered = stretch->entries > 0;
    g_string_append_printf(diagram->script,
                           "%d [href=\"#line-%d-%d\", tooltip=\"%s entries a run\", fillcolor=\"%s\", "
                           "fontcolor=\"%s\", label=<",
                           index, first->place.file, first->place.line,
                           rounded(stretch->entries, stretch->entries / 10).text,
                           !is_entered                            ? "#ffffff"
                           : strcmp(first->verb, "GENERATE") == 0 ? "#e3f1fa"
                                                                  : "#f5f7fa",
                           is_entered ? "#1f2933" : "#7b8794");
    int length = stretch->last - stretch->first + 1,
        leading = length > MOST_LISTED ? MOST_LISTED - 2 : length - 1;
    for (int i = 0; i < leading; i++) append_block(diagram, first + i, i == 0 && stretch->is_entry);
    if (length > MOST_LISTED)
        g_string_append_printf(diagram->script, "<i>and %d more</i><br align=\"left\"/>",
                               length - leading - 1);
    append_block(diagram, last, length == 1 && stretch->is_entry);
    g_string_append(diagram->script, ">];\n");
}

static void append_arrow(const Diagram *diagram, const Arrow *arrow, double greatest_flow) {
    const Page *page = diagram->page;
    const char *colour = "#7b8794";
    g_string_append_printf(diagram->script, "%d -> %d [penwidth=%.1f, style=%s", arrow->from, arrow->to,
                           arrow->flow > 0 ? 0.7 + 2 * sqrt(arrow->flow / greatest_flow) : 0.7,
                           arrow->flow > 0 ? "solid" : "dashed");
    int c = arrow->column;
    if (c != NO_COLUMN && isfinite(page_figure(page, FIELD_ESTIMATE, c))) {
        double half = (page_figure(page, FIELD_CI_HIGH, c) - page_figure(page, FIELD_CI_LOW, c)) / 2;
        bool has_failed = page_figure(page, FIELD_VERDICT, c) == VERDICT_FAIL ||
                          page_figure(page, FIELD_EXPECT_VERDICT, c) == VERDICT_FAIL;
        colour = has_failed ? "#c62828" : "#0072b2";
        g_string_append_printf(diagram->script, ", label=<<b> %s%%%s </b>>",
                               rounded(100 * page_figure(page, FIELD_ESTIMATE, c), 1000 * half).text,
                               has_failed ? " fail" : "");
    }
    g_string_append_printf(diagram->script, ", color=\"%s\", fontcolor=\"%s\"];\n", colour, colour);
}

/* An arrow to another sheet ends at a tag with the name of its block. */
static void append_tag(const Diagram *diagram, const Stretch *stretch, int node) {
    const BlockOutline *block = &diagram->page->result->outline.blocks[stretch->first];
    g_string_append_printf(diagram->script,
                           "%d [shape=cds, style=filled, fillcolor=\"#fff4dc\", href=\"#line-%d-%d\", "
                           "tooltip=\"line %d\", height=0.4, label=<to <b>",
                           node, block->place.file, block->place.line, block->place.line);
    append_text(diagram->script, block->name, MOST_LABEL);
    g_string_append(diagram->script, "</b> >];\n");
}

/* Returns whether it has all its arrows. */
static bool append_sheet(const Diagram *diagram, const FlowGraph *graph, int sheet) {
    g_string_append_printf(diagram->script, "digraph {\n%s", LOOK);
    int count = (int)graph->stretches->len, arrows = 0;
    double greatest_flow = 0;
    for (int i = sheet; i < count; i++) {
        if (flow_stretch(graph, i)->sheet != sheet) continue;
        append_stretch(diagram, flow_stretch(graph, i), i);
        greatest_flow = fmax(greatest_flow, flow_stretch(graph, i)->entries);
    }
    for (guint i = 0; i < graph->arrows->len; i++) {
        Arrow arrow = g_array_index(graph->arrows, Arrow, i);
        if (flow_stretch(graph, arrow.from)->sheet != sheet || ++arrows > MOST_ARROWS) continue;
        if (flow_stretch(graph, arrow.to)->sheet != sheet) {
            append_tag(diagram, flow_stretch(graph, arrow.to), count + arrows);
            arrow.to = count + arrows;
        }
        append_arrow(diagram, &arrow, fmax(greatest_flow, arrow.flow));
    }
    g_string_append(diagram->script, "}\n");
    return arrows <= MOST_ARROWS;
}

void add_flow(Page *page) {
    const Outline *outline = &page->result->outline;
    if (outline->block_count == 0) return;
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autofree guint *line_counts = g_new(guint, outline->source_count);
    for (int file = 0; file < outline->source_count; file++) {
        g_ptr_array_add(files, g_strsplit(outline->sources[file].text, "\n", 0));
        line_counts[file] = g_strv_length(files->pdata[file]);
    }
    Diagram diagram = {page, script, files, line_counts};
    g_auto(FlowGraph) graph = flow_graph_new(page->result, page->scenario);
    int sheets = 0;
    bool has_all_arrows = true;
    for (int i = 0; i < (int)graph.stretches->len; i++)
        if (flow_stretch(&graph, i)->sheet == i && ++sheets <= MOST_SHEETS)
            has_all_arrows &= append_sheet(&diagram, &graph, i);

    page_add(page, "<p>Each branch shows the share of its block's decisions that it got");
    page_end_with_scenario(page);
    page_add(page, " A dashed arrow was never taken.%s",
             has_all_arrows ? "" : " Where arrows crowd, only the busiest are drawn.");
    if (sheets > MOST_SHEETS) page_add(page, " These are the first %d of %d parts.", MOST_SHEETS, sheets);
    page_add(page, "</p>\n<article class=\"flow long\">");
    g_autofree char *pictures = page_draw(page, TOOL_DOT, script->str);
    if (pictures) g_string_append(page->text, pictures);
    page_add(page, "</article>\n");
}
