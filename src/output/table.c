/* The summary for people: a section for each statistic, and digits that follow each interval's width. */
#include <math.h>
#include <string.h>

#include "output/formats.h"
#include "output/grid.h"
#include "result/words.h"

/* Without --metric a section lists this many entities, and any whose check did not pass. */
enum { MOST_ENTITIES = 12 };

enum { NAME, ESTIMATE, INTERVAL, SPREAD, DIFFERENCE, DECLARED, VERDICT, STANDING };

static char *range_text(double low, double high, double precision) {
    if (isnan(low) || isnan(high)) return g_strdup("-");
    return g_strconcat(rounded(low, precision).text, " to ", rounded(high, precision).text, NULL);
}

static char *interval_text(double low, double high) {
    return low == high ? g_strdup("no variation") : range_text(low, high, (high - low) / 2);
}

char *entity_title(const Heading *heading) {
    GString *text = g_string_new(heading->entity);
    if (heading->statistic == STAT_ROUTING_FREQUENCY) g_string_replace(text, ":", " -> ", 1);
    return g_string_free(text, FALSE);
}

static char *entity_text(const Heading *heading) {
    g_autofree char *title = entity_title(heading);
    return g_strconcat("  ", title, NULL);
}

static void add_heading(GPtrArray *grid, const Result *result, int statistic) {
    const Summary *summary = result->summary;
    char **line = grid_add_line(grid);
    line[NAME] = g_strdelimit(statistic_path(statistic), "/_", ' ');
    line[NAME][0] = g_ascii_toupper(line[NAME][0]);
    line[ESTIMATE] = g_strdup("estimate");
    line[INTERVAL] = g_strdup_printf("%s%% interval", rounded(100 * result->settings->confidence, 0).text);
    if (summary->scenario_count > 1)
        line[DIFFERENCE] = g_strdup("minus the first");
    else if (summary->kept > 1)
        line[SPREAD] = g_strdup("9 in 10 single runs");
    if (statistic != STAT_ROUTING_FREQUENCY) return;
    line[DECLARED] = g_strdup("declared");
    line[VERDICT] = g_strdup("draws");
}

static void add_figures(char **line, const Result *result, int s, int c) {
    const Summary *summary = result->summary;
    double figures[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++)
        figures[field] = *summary_figure(summary, field, s, c);
    double half = (figures[FIELD_CI_HIGH] - figures[FIELD_CI_LOW]) / 2;
    line[ESTIMATE] = g_strdup(rounded(figures[FIELD_ESTIMATE], half).text);
    line[INTERVAL] = interval_text(figures[FIELD_CI_LOW], figures[FIELD_CI_HIGH]);
    if (s > 0) {
        double margin = (figures[FIELD_DIFFERENCE_CI_HIGH] - figures[FIELD_DIFFERENCE_CI_LOW]) / 2;
        line[DIFFERENCE] = g_strconcat(figures[FIELD_DIFFERENCE] > 0 ? "+" : "",
                                       rounded(figures[FIELD_DIFFERENCE], margin).text,
                                       margin > 0 ? " +/- " : NULL, rounded(margin, margin).text, NULL);
    } else if (summary->scenario_count == 1 && summary->kept > 1) {
        line[SPREAD] =
            range_text(figures[FIELD_Q05], figures[FIELD_Q95], figures[FIELD_Q95] - figures[FIELD_Q05]);
    }
    if (!isnan(figures[FIELD_DECLARED])) {
        line[DECLARED] = g_strdup(rounded(figures[FIELD_DECLARED], 0).text);
        line[VERDICT] = g_strdup(verdict_name(figures[FIELD_VERDICT]));
    }
    uint64_t dropped = result->dropped[summary->scenarios[s].point];
    if (dropped)
        line[STANDING] = g_strdup_printf("dropped at %s", grouped(dropped).text);
    else if (result_best(result) == s)
        line[STANDING] = g_strdup("best");
}

static void add_entity(GPtrArray *grid, const Result *result, int c) {
    const Summary *summary = result->summary;
    char **line = grid_add_line(grid);
    line[NAME] = entity_text(catalog_heading(summary->catalog, c));
    for (int s = 0; s < summary->scenario_count; s++) {
        if (summary->scenario_count > 1) {
            line = grid_add_line(grid);
            line[NAME] = g_strconcat("    ", summary->scenarios[s].name, NULL);
        }
        add_figures(line, result, s, c);
    }
}

static bool has_failed(const Summary *summary, int c) {
    for (int s = 0; s < summary->scenario_count; s++)
        if (*summary_figure(summary, FIELD_VERDICT, s, c) == VERDICT_FAIL) return true;
    return false;
}

GPtrArray *statistic_grid(const Result *result, int first, int most) {
    GPtrArray *grid = grid_new();
    const Summary *summary = result->summary;
    int statistic = summary_statistic(summary, first), end = statistic_end(summary->catalog, first),
        shown = 0, hidden = 0;
    for (int c = first; c < end; c++) {
        if (!summary->chosen[c]) continue;
        if (shown == 0) add_heading(grid, result, statistic);
        if (shown++ < most || has_failed(summary, c))
            add_entity(grid, result, c);
        else
            hidden++;
    }
    if (hidden > 0) grid_add_line(grid)[NAME] = g_strdup_printf("  and %d more (--metric)", hidden);
    return grid;
}

GPtrArray *checks_grid(const Summary *summary) {
    static const char *const titles[] = {"Expected routing", "estimate", "interval", "expected", "verdict"};
    GPtrArray *grid = grid_new();
    char **line = grid_add_line(grid);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) line[i] = g_strdup(titles[i]);
    for (guint i = 0; i < summary->checks->len; i++) {
        const Check *check = &g_array_index(summary->checks, Check, i);
        g_autofree char *branch =
            entity_text(&(Heading){.statistic = STAT_ROUTING_FREQUENCY, .entity = check->branch});
        line = grid_add_line(grid);
        *line++ = g_strconcat(branch, summary->scenario_count > 1 ? " in " : NULL,
                              summary->scenarios[check->scenario].name, NULL);
        *line++ = g_strdup(rounded(check->estimate, (check->interval.high - check->interval.low) / 2).text);
        *line++ = interval_text(check->interval.low, check->interval.high);
        *line++ =
            g_strconcat(shortest(check->expected).text, " +/- ", rounded(check->tolerance, 0).text, NULL);
        *line = g_strdup(verdict_name(check->verdict));
    }
    return grid;
}

char *study_subtitle(const Result *result) {
    const Summary *summary = result->summary;
    GString *title = g_string_new(NULL);
    g_string_append_printf(title, "%s replication%s, seed %" G_GUINT64_FORMAT,
                           grouped(summary->total.count).text, plural(summary->total.count),
                           (guint64)result->settings->run.seed);
    for (guint i = 0; i < result->settings->factors->len; i++)
        if (!settings_factor(result->settings, i)->is_swept)
            g_string_append_printf(title, ", %s=%s", settings_factor(result->settings, i)->name,
                                   shortest(settings_value(result->settings, 0, i)).text);
    return g_string_free(title, FALSE);
}

void table_append(GString *text, const Result *result) {
    const Summary *summary = result->summary;
    g_autofree char *subtitle = study_subtitle(result),
                    *title = g_strconcat(result->outline.sources[0].path, ": ", subtitle, NULL);
    paragraph_append(text, title);
    g_string_append_c(text, '\n');

    g_autoptr(GPtrArray) grid = grid_new(), remarks = result_remarks(result);
    for (int c = 0; c < summary->width; c = statistic_end(summary->catalog, c)) {
        GPtrArray *section =
            statistic_grid(result, c, result->settings->metrics->len > 0 ? G_MAXINT : MOST_ENTITIES);
        if (grid->len > 0 && section->len > 0) grid_add_line(grid);
        g_ptr_array_extend_and_steal(grid, section);
    }
    grid_append(text, grid);
    if (summary->checks->len > 0) {
        g_autoptr(GPtrArray) checks = checks_grid(summary);
        grid_append(g_string_append_c(text, '\n'), checks);
    }
    g_string_append_c(text, '\n');
    for (guint i = 0; i < remarks->len; i++) paragraph_append(text, remarks->pdata[i]);
}
