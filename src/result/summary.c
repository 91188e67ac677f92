#include "result/summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "stats/regression.h"

/* Quantiles come from the first samples that fit in this many numbers, which by default is all of them. */
enum { QUANTILE_NUMBERS = 8 << 20, QUANTILE_SAMPLES = 100000 };

const FieldInfo field_info[FIELD_COUNT] = {
#define X(constant, name, where) {name, WHERE_##where},
    FIELDS(X)
#undef X
};

const char *verdict_name(double verdict) {
    return verdict == VERDICT_PASS           ? "pass"
           : verdict == VERDICT_FAIL         ? "fail"
           : verdict == VERDICT_INCONCLUSIVE ? "inconclusive"
                                             : "none";
}

int statistic_end(const Catalog *catalog, int column) {
    int statistic = catalog_heading(catalog, column)->statistic;
    while (column < catalog_width(catalog) && catalog_heading(catalog, column)->statistic == statistic)
        column++;
    return column;
}

int scenario_slot(int scenario, int points, int slots) {
    int stages = slots / points;
    return scenario % stages * points + scenario / stages;
}

bool summary_has_field(const Summary *summary, const Settings *settings, int statistic, Field field) {
    switch (field_info[field].where) {
    case WHERE_ALWAYS: return true;
    case WHERE_RATIO: return statistic_is_ratio(statistic);
    case WHERE_SAMPLED: return summary->kept > 0;
    case WHERE_COMPARED: return summary->scenario_count > 1;
    case WHERE_ADJUSTED: return settings->run.controls;
    case WHERE_SIMULTANEOUS: return settings->simultaneous;
    case WHERE_ROUTING:
    case WHERE_VERDICT: break;
    }
    return statistic == STAT_ROUTING_FREQUENCY;
}

Series total_series(const Node *total, const Catalog *catalog, int slot, int column) {
    Shape shape = catalog_shape(catalog, total->width);
    const double *moments = total->moments + (size_t)slot * moments_size(shape);
    Series series = {moments + column, shape.stride, (double)total->count, moments[COLUMN_REPORTED]};
    if (!statistic_is_ratio(catalog_heading(catalog, column)->statistic))
        series.size = series_moment(series, NONZERO_N);
    return series;
}

Series summary_series(const Summary *summary, int scenario, int column) {
    return total_series(&summary->total, summary->catalog, summary->scenarios[scenario].slot, column);
}

double summary_sum(const Summary *summary, int scenario, int column) {
    return column == NO_COLUMN ? 0 : series_moment(summary_series(summary, scenario, column), SUM_K);
}

/* An experiment's final state is stage 0, since the number of its reports may vary. */
static char *scenario_name(const Result *result, int point, int stage, int stages) {
    g_autofree char *swept = settings_point_name(result->settings, point);
    int report = result->outline.conducts ? stage : stage + 1;
    g_autofree char *part = report == 0 ? g_strdup("final") : g_strdup_printf("report=%d", report);
    if (stages == 1 && report == 1) return g_strdup(*swept ? swept : "base");
    return g_strconcat(swept, *swept ? "," : "", part, NULL);
}

static void list_scenarios(Summary *summary, const Result *result) {
    int points = summary->ledger->points, slots = summary->total.slots;
    summary->scenario_count = slots;
    summary->scenarios = g_new0(Scenario, slots);
    for (int s = 0; s < slots; s++) {
        Scenario *scenario = &summary->scenarios[s];
        scenario->slot = scenario_slot(s, points, slots);
        scenario->point = scenario->slot % points;
        scenario->name = scenario_name(result, scenario->point, scenario->slot / points, slots / points);
        scenario->replications = summary_sum(summary, s, COLUMN_REPORTED);
        /* An error stop is counted at its point's first stage, and voids them all. */
        bool is_first = scenario->slot < points;
        scenario->failed = is_first ? summary_sum(summary, s, COLUMN_FAILED) : scenario[-1].failed;
        if (is_first) summary->failed += (uint64_t)scenario->failed;
    }
}

/* A pattern may also match whole parts of a name, between its slashes. */
static bool matches(const char *pattern, const char *metric) {
    g_autofree char *upper = g_utf8_strup(pattern, -1), *name = g_utf8_strup(metric, -1);
    g_autofree char *within = g_strconcat("*/", upper, "/*", NULL),
                    *fenced = g_strconcat("/", name, "/", NULL);
    return g_pattern_match_simple(within, fenced);
}

static bool is_headline(int statistic) {
    return statistic == STAT_STORAGE_UTILISATION || statistic == STAT_ROUTING_FREQUENCY ||
           statistic == STAT_FACILITY_UTILISATION || statistic == STAT_QUEUE_MEAN_LENGTH ||
           statistic == STAT_QUEUE_MEAN_WAIT || statistic == STAT_TABLE_MEAN || statistic == STAT_RUN_RATIO;
}

static bool is_stand_in(int statistic) {
    return statistic == STAT_SAVEVALUE_VALUE || statistic == STAT_USERCHAIN_MEAN_LENGTH ||
           statistic == STAT_BLOCK_TRANSIT_TIME || statistic == STAT_RUN_DURATION;
}

static void list_metrics(Summary *summary, const GPtrArray *patterns, bool conducts) {
    summary->metrics = g_new0(char *, summary->width);
    summary->chosen = g_new0(bool, summary->width);
    bool has_headline = false;
    for (int c = 0; c < summary->width; c++) has_headline |= is_headline(summary_statistic(summary, c));
    for (int c = 0; c < summary->width; c++) {
        const Heading *heading = catalog_heading(summary->catalog, c);
        if (!statistic_is_metric(heading->statistic)) continue;
        const StatisticInfo *info = &statistic_info[heading->statistic];
        summary->metrics[c] = g_strjoin("/", info->kind, info->name, heading->entity, NULL);
        summary->chosen[c] =
            patterns->len == 0 && (has_headline ? is_headline : is_stand_in)(heading->statistic);
        /* An experiment gathers its findings in these. */
        summary->chosen[c] |=
            patterns->len == 0 && conducts &&
            (heading->statistic == STAT_MATRIX_VALUE || heading->statistic == STAT_SAVEVALUE_VALUE);
        for (guint i = 0; i < patterns->len; i++)
            summary->chosen[c] |= matches(patterns->pdata[i], summary->metrics[c]);
    }
}

const char *summary_unmatched(const Summary *summary, const Settings *settings) {
    for (guint i = 0; i < settings->metrics->len; i++) {
        int c = 0;
        while (c < summary->width &&
               !(summary->chosen[c] && matches(settings->metrics->pdata[i], summary->metrics[c])))
            c++;
        if (c == summary->width) return settings->metrics->pdata[i];
    }
    return NULL;
}

int summary_find(const Summary *summary, const char *metric) {
    g_auto(GStrv) parts = g_strsplit(metric, "/", 3);
    if (g_strv_length(parts) != 3 || !g_utf8_validate(metric, -1, NULL)) return NO_COLUMN;
    g_autofree char *path = g_ascii_strdown(metric, (gssize)(strlen(parts[0]) + strlen(parts[1]) + 1));
    g_autofree char *entity = g_utf8_strup(parts[2], -1);
    int statistic = statistic_from_path(path);
    if (statistic < 0 || !statistic_is_metric(statistic)) return NO_COLUMN;
    int column = catalog_find(summary->catalog, statistic, parts[2]);
    return column != NO_COLUMN ? column : catalog_find(summary->catalog, statistic, entity);
}

static void put_interval(Summary *summary, Field low, int scenario, int column, Interval interval) {
    *summary_figure(summary, low, scenario, column) = interval.low;
    *summary_figure(summary, low + 1, scenario, column) = interval.high;
}

Interval plain_interval(Series series, int statistic, double confidence) {
    Estimate estimate = pooled_estimate(series);
    return statistic == STAT_ROUTING_FREQUENCY
               ? wilson_interval(estimate, series_moment(series, SUM_N), confidence)
               : student_interval(estimate, confidence);
}

static void estimate_cell(Summary *summary, int s, int c, double confidence, const Regression *regression) {
    Series series = summary_series(summary, s, c);
    bool is_routing = summary_statistic(summary, c) == STAT_ROUTING_FREQUENCY;
    Estimate plain = pooled_estimate(series), singly = replication_estimate(series), estimate = plain;
    Interval interval = plain_interval(series, summary_statistic(summary, c), confidence);
    put_interval(summary, FIELD_PLAIN_CI_LOW, s, c, interval);
    if (regression && !is_routing) {
        estimate = regression_estimate(regression, series);
        interval = student_interval(estimate, confidence);
    }
    *summary_figure(summary, FIELD_ESTIMATE, s, c) = estimate.value;
    *summary_figure(summary, FIELD_STD_ERROR, s, c) = estimate.std_error;
    put_interval(summary, FIELD_CI_LOW, s, c, interval);
    *summary_figure(summary, FIELD_CONFIDENCE, s, c) = confidence;
    *summary_figure(summary, FIELD_PLAIN_ESTIMATE, s, c) = plain.value;
    *summary_figure(summary, FIELD_REPLICATION_MEAN, s, c) = singly.value;
    *summary_figure(summary, FIELD_REPLICATION_STD_ERROR, s, c) = singly.std_error;
    Estimate difference = s == 0 ? (Estimate){plain.value - plain.value, plain.std_error * 0, plain.freedom}
                                 : paired_difference(series, summary_series(summary, 0, c));
    *summary_figure(summary, FIELD_DIFFERENCE, s, c) = difference.value;
    put_interval(summary, FIELD_DIFFERENCE_CI_LOW, s, c, student_interval(difference, confidence));
}

static void estimate_scenario(Summary *summary, const Settings *settings, int s) {
    Series reported = summary_series(summary, s, COLUMN_REPORTED);
    Regression *regression = NULL;
    if (settings->run.controls) {
        regression = regression_new(reported.moments, catalog_shape(summary->catalog, summary->width),
                                    reported.rows, summary->scenarios[s].replications);
        summary->scenarios[s].controls = regression_control_count(regression);
    }
    /* Bonferroni's inequality holds however the intervals depend on each other. */
    double joint_confidence =
        summary->joint ? 1 - (1 - settings->confidence) / summary->joint : settings->confidence;
    for (int c = 0; c < summary->width; c++)
        if (summary->metrics[c])
            estimate_cell(summary, s, c, summary->chosen[c] ? joint_confidence : settings->confidence,
                          regression);
    if (regression) regression_free(regression);
}

static void check_clear(gpointer check) { g_free(((Check *)check)->branch); }

Summary *summary_new(const Result *result) {
    Summary *summary = g_new0(Summary, 1);
    int slots;
    summary->ledger = ledger_sorted(result->ledger, &slots);
    summary->catalog = summary->ledger->catalog;
    summary->total = ledger_total(summary->ledger, slots);
    summary->width = catalog_width(summary->catalog);
    uint64_t last_kept = result_last_kept(result, sample_bytes(summary->catalog, slots, NULL));
    if (last_kept >= summary->total.first)
        summary->kept = MIN(summary->total.count, last_kept - summary->total.first + 1);
    list_scenarios(summary, result);
    list_metrics(summary, result->settings->metrics, result->outline.conducts);
    for (int c = 0; result->settings->simultaneous && c < summary->width; c++)
        if (summary->chosen[c]) summary->joint += 2 * slots - 1;

    size_t figures = FIELD_COUNT * (size_t)slots * (size_t)summary->width;
    summary->figures = g_new(double, figures);
    for (size_t i = 0; i < figures; i++) summary->figures[i] = NAN;
    for (int s = 0; s < slots; s++) estimate_scenario(summary, result->settings, s);
    summary->checks = g_array_new(FALSE, FALSE, sizeof(Check));
    g_array_set_clear_func(summary->checks, check_clear);
    summary_add_routing(summary, result);
    /* NaN has many bit patterns, and equal studies must give equal files. */
    for (size_t i = 0; i < figures; i++)
        summary->figures[i] = isnan(summary->figures[i]) ? NAN : summary->figures[i] + 0.0;
    return summary;
}

void summary_free(Summary *summary) {
    if (!summary) return;
    for (int s = 0; s < summary->scenario_count; s++) g_free(summary->scenarios[s].name);
    for (int c = 0; c < summary->width; c++) g_free(summary->metrics[c]);
    g_free(summary->scenarios);
    g_free(summary->metrics);
    g_free(summary->chosen);
    g_free(summary->figures);
    g_free(summary->total.moments);
    g_array_unref(summary->checks);
    ledger_free(summary->ledger);
    g_free(summary);
}

/* Interpolates between order statistics, as NumPy and R do. Selection leaves the larger values after its
 * rank, so each quantile searches only from the one before. */
static void put_quantiles(Summary *summary, int s, int c, double *values, size_t count) {
    static const double levels[] = {0.05, 0.5, 0.95};
    size_t from = 0;
    for (int q = 0; q < 3 && count > 0; q++) {
        double position = levels[q] * (double)(count - 1);
        size_t rank = (size_t)position;
        double low = gsl_stats_select(values + from, 1, count - from, rank - from);
        double high = rank + 1 < count ? gsl_stats_min(values + rank + 1, 1, count - rank - 1) : low;
        *summary_figure(summary, FIELD_Q05 + q, s, c) =
            low == high ? low : low + (position - (double)rank) * (high - low);
        from = rank;
    }
}

bool summary_add_quantiles(Summary *summary, const Result *result, GError **error) {
    size_t metrics = 0, slots = (size_t)summary->scenario_count;
    g_autofree int *columns = g_new(int, summary->width);
    for (int c = 0; c < summary->width; c++)
        if (summary->metrics[c]) columns[metrics++] = c;
    if (metrics == 0) return true;
    size_t count = MIN(summary->kept, MIN(QUANTILE_SAMPLES, MAX(QUANTILE_NUMBERS / (metrics * slots), 32)));
    g_autofree double *values = g_new(double, metrics *slots *count);
    g_autofree size_t *defined = g_new0(size_t, metrics * slots);
    size_t length = panel_length(summary->catalog, (int)slots);
    for (size_t done = 0; done < count; done += length) {
        g_auto(Panel) panel =
            panel_new(summary->catalog, (int)slots, summary->total.first + done, MIN(length, count - done));
        if (!samples_read(result->samples, &panel, error)) return false;
        for (size_t cell = 0; cell < metrics * slots; cell++) {
            const double *value = panel.values + panel_index(&panel, summary->scenarios[cell / metrics].slot,
                                                             0, columns[cell % metrics]);
            for (size_t r = 0; r < panel.count; r++, value += summary->width)
                if (!isnan(*value)) values[cell * count + defined[cell]++] = *value;
        }
    }
    for (size_t cell = 0; count > 0 && cell < metrics * slots; cell++)
        put_quantiles(summary, (int)(cell / metrics), columns[cell % metrics], values + cell * count,
                      defined[cell]);
    return true;
}

bool result_summarise(Result *result, GError **error) {
    summary_free(result->summary);
    result->summary = summary_new(result);
    return summary_add_quantiles(result->summary, result, error);
}

int result_best(const Result *result) {
    int best = -1;
    for (int point = 0; result->settings->best != BEST_NONE && point < result->ledger->points; point++) {
        if (result->dropped[point]) continue;
        if (best >= 0) return -1;
        best = point;
    }
    return best;
}
