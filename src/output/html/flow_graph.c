#include "output/html/flow_graph.h"

#include <math.h>
#include <string.h>

/* A part with more stretches than the first number is cut into sheets of the second. */
enum { MOST_UNCUT = 18, SHEET_STRETCHES = 10 };

static double estimate_of(const Result *result, int scenario, int column) {
    double estimate =
        column == NO_COLUMN ? 0 : *summary_figure(result->summary, FIELD_ESTIMATE, scenario, column);
    return isfinite(estimate) ? estimate : 0;
}

static double entries_of(const Result *result, int scenario, int block) {
    return estimate_of(
        result, scenario,
        catalog_find(result->summary->catalog, STAT_BLOCK_ENTRIES, result->outline.blocks[block].name));
}

/* Between blocks: the measured branches, computed destinations among them, and then all that the text shows.
 */
static GArray *list_arrows(const Result *result, int scenario) {
    const Outline *outline = &result->outline;
    const Catalog *catalog = result->summary->catalog;
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(Arrow));
    for (int c = 0; c < catalog_width(catalog); c++) {
        const Heading *heading = catalog_heading(catalog, c);
        const char *colon = strchr(heading->entity, ':');
        if (heading->statistic != STAT_ROUTING_FREQUENCY || !colon || heading->block == 0) continue;
        const BlockOutline *to = find_block(outline, colon + 1);
        if (!to) continue;
        Arrow arrow = {heading->block - 1, (int)(to - outline->blocks), c,
                       estimate_of(result, scenario, c) * entries_of(result, scenario, heading->block - 1)};
        g_array_append_val(arrows, arrow);
    }
    for (int from = 0; from < outline->block_count; from++) {
        const BlockOutline *block = &outline->blocks[from];
        for (int i = 0; i < block->successor_count; i++) {
            int to = block->successors[i] - 1;
            if (to < 0 || to >= outline->block_count) continue;
            g_autofree char *branch = g_strconcat(block->name, ":", outline->blocks[to].name, NULL);
            if (catalog_find(catalog, STAT_ROUTING_FREQUENCY, branch) != NO_COLUMN) continue;
            Arrow arrow = {from, to, NO_COLUMN,
                           fmin(entries_of(result, scenario, from), entries_of(result, scenario, to))};
            g_array_append_val(arrows, arrow);
        }
    }
    return arrows;
}

/* Makes the stretches, and turns the arrows between blocks into arrows between them. */
static void join_blocks(FlowGraph *graph, const GArray *arrows, const Result *result, int scenario) {
    int count = MAX(result->outline.block_count, 0);
    g_autofree int *ways_in = g_new0(int, count), *ways_out = g_new0(int, count),
                   *owners = g_new0(int, count);
    g_autofree bool *follows = g_new0(bool, count);
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = &g_array_index(arrows, Arrow, i);
        ways_out[arrow->from]++;
        ways_in[arrow->to]++;
        follows[arrow->to] |= arrow->to == arrow->from + 1 && arrow->column == NO_COLUMN;
    }
    for (int block = 0; block < count; block++) {
        follows[block] = block > 0 && follows[block] && ways_in[block] == 1 && ways_out[block - 1] == 1;
        Stretch stretch = {block, block, entries_of(result, scenario, block), (int)graph->stretches->len,
                           false};
        if (!follows[block]) g_array_append_val(graph->stretches, stretch);
        owners[block] = (int)graph->stretches->len - 1;
        flow_stretch(graph, owners[block])->last = block;
    }
    for (guint i = 0; i < arrows->len; i++) {
        Arrow arrow = g_array_index(arrows, Arrow, i);
        if (follows[arrow.to]) continue;
        arrow.from = owners[arrow.from];
        arrow.to = owners[arrow.to];
        g_array_append_val(graph->arrows, arrow);
    }
}

static int by_flow(gconstpointer a, gconstpointer b) {
    double first = ((const Arrow *)a)->flow, second = ((const Arrow *)b)->flow;
    return (first < second) - (first > second);
}

static void find_parts(FlowGraph *graph) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = 0; i < graph->arrows->len; i++) {
            const Arrow *arrow = &g_array_index(graph->arrows, Arrow, i);
            Stretch *from = flow_stretch(graph, arrow->from), *to = flow_stretch(graph, arrow->to);
            has_changed |= from->sheet != to->sheet;
            from->sheet = to->sheet = MIN(from->sheet, to->sheet);
        }
        /* This spares a long chain a pass for each link. */
        for (int i = 0; i < (int)graph->stretches->len; i++)
            flow_stretch(graph, i)->sheet = flow_stretch(graph, flow_stretch(graph, i)->sheet)->sheet;
    }
}

static void cut_large_parts(FlowGraph *graph) {
    guint count = graph->stretches->len;
    g_autofree int *sizes = g_new0(int, count), *placed = g_new0(int, count), *sheets = g_new0(int, count);
    for (guint i = 0; i < count; i++) sizes[flow_stretch(graph, (int)i)->sheet]++;
    for (guint i = 0; i < count; i++) {
        Stretch *stretch = flow_stretch(graph, (int)i);
        int part = stretch->sheet;
        if (sizes[part] <= MOST_UNCUT) continue;
        if (placed[part]++ % SHEET_STRETCHES == 0) sheets[part] = (int)i;
        stretch->sheet = sheets[part];
    }
    for (guint i = 0; i < graph->arrows->len; i++) {
        const Arrow *arrow = &g_array_index(graph->arrows, Arrow, i);
        Stretch *to = flow_stretch(graph, arrow->to);
        to->is_entry |= arrow->column != NO_COLUMN || to->sheet != flow_stretch(graph, arrow->from)->sheet;
    }
}

FlowGraph flow_graph_new(const Result *result, int scenario) {
    FlowGraph graph = {g_array_new(FALSE, FALSE, sizeof(Stretch)), g_array_new(FALSE, FALSE, sizeof(Arrow))};
    g_autoptr(GArray) arrows = list_arrows(result, scenario);
    join_blocks(&graph, arrows, result, scenario);
    find_parts(&graph);
    cut_large_parts(&graph);
    g_array_sort(graph.arrows, by_flow);
    return graph;
}

void flow_graph_clear(FlowGraph *graph) {
    g_array_unref(graph->stretches);
    g_array_unref(graph->arrows);
}
