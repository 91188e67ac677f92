/* The swept name with the most values runs along the axis. Each setting of the others makes a curve. */
#include "output/html/sweep.h"

#include <math.h>
#include <string.h>

#include "output/formats.h"
#include "output/html/chart.h"

enum { MOST_CHARTS = 6, MOST_POINTS = 120, MOST_MARKED = 30, MOST_TICKS = 8, SWEEP_WIDTH = 480 };

typedef struct {
    double x;
    int scenario;
} Point;

typedef struct {
    const char *axis;
    char *names[CHART_COLOURS];
    GArray *points[CHART_COLOURS];
    int count;
    bool has_more;
} Curves;

/* -1 where only the reports differ. */
static int axis_factor(const Settings *settings) {
    int longest = -1;
    guint most = 1;
    for (guint i = 0; i < settings->factors->len; i++) {
        if (settings_factor(settings, i)->values->len <= most) continue;
        most = settings_factor(settings, i)->values->len;
        longest = (int)i;
    }
    return longest;
}

/* A scenario's name without the axis's part. */
static char *curve_name(const char *scenario, const char *axis) {
    GString *name = g_string_new(NULL);
    g_autofree char *prefix = g_strconcat(axis, "=", NULL);
    g_auto(GStrv) parts = g_strsplit(scenario, ",", 0);
    for (char **part = parts; *part; part++)
        if (!g_str_has_prefix(*part, prefix))
            g_string_append_printf(name, "%s%s", name->len ? ", " : "", *part);
    return g_string_free(name, FALSE);
}

static int by_x(gconstpointer a, gconstpointer b) {
    double first = ((const Point *)a)->x, second = ((const Point *)b)->x;
    return (first > second) - (first < second);
}

static Curves find_curves(const Page *page) {
    const Settings *settings = page->result->settings;
    int factor = axis_factor(settings);
    Curves curves = {.axis = factor < 0 ? "report" : settings_factor(settings, (guint)factor)->name};
    for (int s = 0; s < page->summary->scenario_count; s++) {
        const Scenario *scenario = &page->summary->scenarios[s];
        /* An experiment's first scenario is its final state, which is no report. */
        int report = page->result->outline.conducts ? s : s + 1;
        if (factor < 0 && report == 0) continue;
        Point point = {factor < 0 ? report : settings_value(settings, scenario->point, (guint)factor), s};
        g_autofree char *name = curve_name(scenario->name, curves.axis);
        int i = 0;
        while (i < curves.count && strcmp(curves.names[i], name) != 0) i++;
        if (i == CHART_COLOURS) {
            curves.has_more = true;
            continue;
        }
        if (i == curves.count) {
            curves.names[curves.count++] = g_steal_pointer(&name);
            curves.points[i] = g_array_new(FALSE, FALSE, sizeof(Point));
        }
        g_array_append_val(curves.points[i], point);
    }
    for (int i = 0; i < curves.count; i++) g_array_sort(curves.points[i], by_x);
    return curves;
}

static bool is_defined(const Page *page, const Curves *curves, int column) {
    for (int i = 0; i < curves->count; i++)
        for (guint k = 0; k < curves->points[i]->len; k++)
            if (isfinite(*summary_figure(page->summary, FIELD_ESTIMATE,
                                         g_array_index(curves->points[i], Point, k).scenario, column)))
                return true;
    return false;
}

static void add_chart(Page *page, const Curves *curves, int column) {
    const Summary *summary = page->summary;
    Chart chart = chart_new(SWEEP_WIDTH, SMALL_HEIGHT);
    guint length = curves->points[0]->len;
    for (int i = 0; i < curves->count; i++) {
        chart_say(&chart, "$curve%d << END", i + 1);
        guint all = curves->points[i]->len, shown = MIN(all, MOST_POINTS);
        for (guint k = 0; k < shown; k++) {
            Point point = g_array_index(curves->points[i], Point, (size_t)k * (all - 1) / MAX(shown - 1, 1));
            chart_say(&chart, "%.17g %.17g %.17g %.17g", point.x,
                      *summary_figure(summary, FIELD_ESTIMATE, point.scenario, column),
                      *summary_figure(summary, FIELD_CI_LOW, point.scenario, column),
                      *summary_figure(summary, FIELD_CI_HIGH, point.scenario, column));
        }
        chart_say(&chart, "END");
    }
    if (length <= MOST_TICKS) {
        chart_say(&chart, "set xtics ()");
        for (guint k = 0; k < length; k++)
            chart_say(&chart, "set xtics add (%.17g)", g_array_index(curves->points[0], Point, k).x);
    } else {
        chart_space_ticks(&chart, g_array_index(curves->points[0], Point, length - 1).x -
                                      g_array_index(curves->points[0], Point, 0).x);
    }
    chart_say(&chart, "set autoscale xfix\nset rmargin 3\nset xlabel %s",
              chart_label(&chart, curves->axis).text);
    chart_plot_curves(&chart, curves->count, length <= MOST_MARKED);
    g_autofree char *name = entity_title(catalog_heading(summary->catalog, column)), *caption = typeset(name);
    chart_finish(&chart, page, caption);
}

void add_sweep(Page *page, int first) {
    Curves curves = find_curves(page);
    if (curves.count == 0) return;
    page_add(page, "<div class=\"curves\">");
    if (curves.count > 1) {
        page_add(page, "<p class=\"legend\">");
        for (int i = 0; i < curves.count; i++)
            page_add(page, "<span class=\"series-%d\">%s</span> ", i + 1, curves.names[i]);
        page_add(page, "%s</p>", curves.has_more ? "The table has the other scenarios." : "");
    }
    int charts = 0;
    for (int c = first, end = statistic_end(page->summary->catalog, first); c < end; c++)
        if (page->summary->chosen[c] && is_defined(page, &curves, c) && charts++ < MOST_CHARTS)
            add_chart(page, &curves, c);
    if (charts > MOST_CHARTS)
        page_add(page, "<p class=\"note\">%d more are not drawn; <code>--metric</code> chooses.</p>",
                 charts - MOST_CHARTS);
    page_add(page, "</div>");
    for (int i = 0; i < curves.count; i++) {
        g_free(curves.names[i]);
        g_array_unref(curves.points[i]);
    }
}
