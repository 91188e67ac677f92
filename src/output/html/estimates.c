/* A card for each statistic: its chart, and the same table as the terminal shows. */
#include <math.h>

#include "output/formats.h"
#include "output/html/chart.h"
#include "output/html/sweep.h"

enum { MOST_BARS = 16, MOST_ENTITIES = 600, LEAST_LABEL = 12, MOST_LABEL = 22 };
enum { BARS_WIDTH = 420, BAR_HEIGHT = 28, AXIS_HEIGHT = 36 };

/* One entity in a chart of intervals. */
typedef struct {
    int column;
    double origin, scale; /* a figure is drawn at (figure - origin) * scale */
    double rank;          /* the highest are drawn if there are too many */
} Bar;

static int by_rank(gconstpointer a, gconstpointer b) {
    double first = ((const Bar *)a)->rank, second = ((const Bar *)b)->rank;
    return (first < second) - (first > second);
}

/* Routing is drawn as its distance from the declared fraction. */
static GArray *list_bars(const Page *page, int first) {
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    bool is_routing = summary_statistic(page->summary, first) == STAT_ROUTING_FREQUENCY;
    for (int c = first, end = statistic_end(page->summary->catalog, first); c < end; c++) {
        Bar bar = {c, is_routing ? page_figure(page, FIELD_DECLARED, c) : 0, is_routing ? 100 : 1, 0};
        bar.rank = fabs(page_figure(page, FIELD_ESTIMATE, c) - bar.origin);
        if (page->summary->chosen[c] && isfinite(bar.rank)) g_array_append_val(bars, bar);
    }
    return bars;
}

/* What a chart's bars need room for. Its axis always has 0. */
typedef struct {
    double low, high;
    int label; /* characters */
} Extent;

static void say_bar(Chart *chart, const Page *page, Bar bar, Extent *extent) {
    static const Field fields[] = {FIELD_ESTIMATE, FIELD_CI_LOW, FIELD_CI_HIGH, FIELD_Q05, FIELD_Q95};
    const Heading *heading = catalog_heading(page->summary->catalog, bar.column);
    g_autofree char *name = entity_title(heading), *set = typeset(name), *label = abridged(set, MOST_LABEL);
    extent->label = MAX(extent->label, (int)g_utf8_strlen(label, -1));
    g_string_append(chart->script, chart_label(chart, label).text);
    for (size_t i = 0; i < (heading->statistic == STAT_ROUTING_FREQUENCY ? 3 : G_N_ELEMENTS(fields)); i++) {
        double figure = page_figure(page, fields[i], bar.column);
        if (!isfinite(figure)) figure = page_figure(page, FIELD_ESTIMATE, bar.column);
        double x = (figure - bar.origin) * bar.scale;
        extent->low = fmin(extent->low, x);
        extent->high = fmax(extent->high, x);
        g_string_append_printf(chart->script, " %.17g", x);
    }
    g_string_append_c(chart->script, '\n');
}

static void add_bars(Page *page, int first) {
    g_autoptr(GArray) bars = list_bars(page, first);
    if (bars->len == 0) return;
    int statistic = summary_statistic(page->summary, first), count = MIN((int)bars->len, MOST_BARS);
    bool is_routing = statistic == STAT_ROUTING_FREQUENCY;
    if (bars->len > MOST_BARS) g_array_sort(bars, by_rank);
    Chart chart = chart_new(BARS_WIDTH, count * BAR_HEIGHT + AXIS_HEIGHT);
    Extent extent = {0, 0, LEAST_LABEL};
    chart_say(&chart, "$bars << END");
    for (int i = 0; i < count; i++) say_bar(&chart, page, g_array_index(bars, Bar, i), &extent);
    /* gnuplot measures the stand-ins, and capitals are wider than its average letter. */
    chart_say(&chart, "END\nset lmargin %g\nset rmargin 3\nset tmargin 0.2\nset bmargin 1.8",
              1.05 * extent.label + 2);
    chart_say(&chart, "set yrange [%d - 0.5:-0.5]\nset grid xtics noytics", count);
    if (statistic == STAT_STORAGE_UTILISATION || statistic == STAT_FACILITY_UTILISATION ||
        extent.low == extent.high)
        extent = (Extent){0, 1, 0};
    else
        extent = (Extent){1.05 * extent.low, 1.05 * extent.high, 0};
    chart_say(&chart, "set xrange [%.17g:%.17g]", extent.low, extent.high);
    chart_space_ticks(&chart, extent.high - extent.low);
    if (is_routing) chart_say(&chart, "set yzeroaxis linetype 2 linewidth 1.5");
    chart_say(&chart,
              "set errorbars 1.2\nplot %s$bars using 2:0:3:4:ytic(1) with xerrorbars "
              "linetype 1 linewidth 1.6 pointtype 7 pointsize 0.6",
              is_routing ? "" : "$bars using 2:0:5:6:($0-0.3):($0+0.3) with boxxyerror linetype 1, ");
    g_autoptr(GString) caption =
        g_string_new(is_routing ? "Observed minus declared, in percentage points" : "");
    if (bars->len > MOST_BARS)
        g_string_append_printf(caption, "%s %d largest of %u%s", is_routing ? ": the" : "The", count,
                               bars->len, is_routing ? ", of which some miss 0 by chance" : "");
    chart_finish(&chart, page, caption->len ? caption->str : NULL);
}

static void add_statistic(Page *page, int first) {
    g_autoptr(GPtrArray) grid = statistic_grid(page->result, first, MOST_ENTITIES);
    if (grid->len == 0) return;
    page_add(page, "<article><h3>%s</h3><div class=\"beside\">", *(char **)grid->pdata[0]);
    if (page->summary->scenario_count > 1)
        add_sweep(page, first);
    else
        add_bars(page, first);
    page_add(page, "<div class=\"figures\">");
    page_add_table(page, grid);
    page_add(page, "</div></div></article>\n");
}

void add_estimates(Page *page) {
    const Summary *summary = page->summary;
    bool is_compared = summary->scenario_count > 1, has_any = false;
    for (int c = 0; c < summary->width; c++)
        has_any |= summary->chosen[c] && summary_statistic(summary, c) != STAT_ROUTING_FREQUENCY;
    if (!has_any) return;
    page_add(page, "<section id=\"estimates\"><h2>Estimates</h2><p>%s the %s%% confidence interval.%s</p>\n",
             is_compared ? "The band round each curve is" : "The whiskers of each dot are",
             rounded(100 * page->result->settings->confidence, 0).text,
             is_compared         ? " Differences are paired, replication by replication."
             : summary->kept > 1 ? " The pale bar holds 9 in 10 single runs."
                                 : "");
    for (int c = 0; c < summary->width; c = statistic_end(summary->catalog, c))
        if (summary_statistic(summary, c) != STAT_ROUTING_FREQUENCY) add_statistic(page, c);
    page_add(page, "</section>\n");
}

void add_routing(Page *page) {
    const Summary *summary = page->summary;
    page_add(page, "<section id=\"routing\"><h2>Routing</h2>\n");
    add_flow(page);
    for (int c = 0; c < summary->width; c = statistic_end(summary->catalog, c))
        if (summary_statistic(summary, c) == STAT_ROUTING_FREQUENCY) add_statistic(page, c);
    if (summary->checks->len > 0) {
        g_autoptr(GPtrArray) grid = checks_grid(summary);
        page_add(page, "<article><h3>%s</h3>", *(char **)grid->pdata[0]);
        page_add_table(page, grid);
        page_add(page, "</article>\n");
    }
    page_add(page, "</section>\n");
}
