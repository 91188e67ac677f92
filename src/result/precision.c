/* Which metrics have not reached --precision. */
#include <math.h>

#include "result/summary.h"

/* Cochran's rule for when a mean is near enough to normal has 25. But a sample that has missed the long tail
 * looks about half as skewed as it is, and those are the samples whose intervals miss. */
static const double REPLICATIONS_A_SQUARED_SKEWNESS = 100;

double uneventful_replications(double margin) { return margin > 0 ? fmin(ceil(3 / margin), 10000) : 3000; }

bool summary_is_judged(const Summary *summary, const Settings *settings, int column) {
    int statistic = summary_statistic(summary, column);
    if (settings->metrics->len > 0) return summary->chosen[column];
    return statistic == STAT_STORAGE_UTILISATION || statistic == STAT_FACILITY_UTILISATION ||
           statistic == STAT_ROUTING_FREQUENCY;
}

static bool lags(const Summary *summary, const Settings *settings, Laggard *laggard) {
    int s = laggard->scenario, c = laggard->column;
    double estimate = *summary_figure(summary, FIELD_ESTIMATE, s, c), size = (double)summary->total.count;
    bool is_constant = *summary_figure(summary, FIELD_STD_ERROR, s, c) == 0;
    /* A declared branch is known to be possible, even if nothing has taken it yet. */
    if (estimate == 0) estimate = fmax(0, *summary_figure(summary, FIELD_DECLARED, s, c));
    bool is_routing = summary_statistic(summary, c) == STAT_ROUTING_FREQUENCY;
    /* Wilson's interval allows for what has not happened yet, but no interval is a share of 0. */
    laggard->wanted = settings->precision * (settings->is_relative_precision ? fabs(estimate) : 1);
    bool is_uneventful = is_constant && (is_routing ? laggard->wanted == 0 : estimate == 0 || estimate == 1);
    if (is_uneventful || !isfinite(estimate)) {
        laggard->reason = LAG_UNEVENTFUL;
        laggard->needed = uneventful_replications(laggard->wanted);
        return size < laggard->needed;
    }
    laggard->half_width =
        (*summary_figure(summary, FIELD_CI_HIGH, s, c) - *summary_figure(summary, FIELD_CI_LOW, s, c)) / 2;
    double excess = laggard->half_width / laggard->wanted;
    /* The interval of a branch never taken shrinks with the replications, not with their root. */
    double for_width = isnan(excess) ? 2 * size : size * excess * (is_constant ? 1 : excess);
    Series series = summary_series(summary, s, c);
    double for_skewness =
        REPLICATIONS_A_SQUARED_SKEWNESS * pow(residual_skewness(series), 2) * size / series.size;
    laggard->needed = ceil(fmax(for_width, for_skewness));
    laggard->reason = excess <= 1 ? LAG_SKEWED : LAG_WIDE;
    return !(excess <= 1) || for_skewness > size;
}

static int worst_first(gconstpointer left, gconstpointer right) {
    const Laggard *a = left, *b = right;
    return (a->needed < b->needed) - (a->needed > b->needed);
}

GArray *summary_laggards(const Summary *summary, const Result *result, int *judged) {
    GArray *laggards = g_array_new(FALSE, FALSE, sizeof(Laggard));
    int count = 0;
    for (int c = 0; c < summary->width; c++) {
        if (!summary_is_judged(summary, result->settings, c)) continue;
        count++;
        for (int s = 0; s < summary->scenario_count; s++) {
            Laggard laggard = {.scenario = s, .column = c};
            if (!result->dropped[summary->scenarios[s].point] && lags(summary, result->settings, &laggard))
                g_array_append_val(laggards, laggard);
        }
    }
    g_array_sort(laggards, worst_first);
    if (judged) *judged = count;
    return laggards;
}
