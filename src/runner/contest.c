/* --best: Kim and Nelson's screening, applied at the end of each round. */
#include <math.h>

#include "runner/job.h"
#include "stats/selection.h"

static int judged_column(const Result *result, const Summary *summary, GError **error) {
    int column = NO_COLUMN;
    for (int c = 0; c < summary->width; c++) {
        if (!summary->chosen[c]) continue;
        if (column != NO_COLUMN) {
            refuse(error, "--best judges one metric, but --metric matches both %s and %s",
                   summary->metrics[column], summary->metrics[c]);
            return NO_COLUMN;
        }
        column = c;
    }
    if (summary->scenario_count == result->ledger->points) return column;
    refuse(error, "--best needs a model that reports once, and this one makes several reports");
    return NO_COLUMN;
}

/* For each point, (K - pN) / mean N in the first round: a ratio's error is, to first order, the mean of
 * these. */
static double *first_residuals(const Result *result, const Summary *summary, int column, GError **error) {
    g_auto(Panel) panel = panel_new(summary->catalog, summary->scenario_count, 1, FIRST_ROUND);
    if (!samples_read(result->samples, &panel, error)) return NULL;
    double *residuals = g_new0(double, (size_t)panel.slots *FIRST_ROUND);
    for (int point = 0; point < panel.slots; point++) {
        double total = 0, weight = 0;
        for (size_t r = 0; r < FIRST_ROUND; r++) {
            size_t at = panel_index(&panel, point, r, column);
            if (panel.weights[at] != 0) total += panel.values[at] * panel.weights[at];
            weight += panel.weights[at];
        }
        for (size_t r = 0; weight != 0 && r < FIRST_ROUND; r++) {
            size_t at = panel_index(&panel, point, r, column);
            if (panel.weights[at] != 0)
                residuals[(size_t)point * FIRST_ROUND + r] =
                    (panel.values[at] - total / weight) * panel.weights[at] * FIRST_ROUND / weight;
        }
    }
    return residuals;
}

static double difference_variance(const double *residuals, int a, int b) {
    double squares = 0;
    for (size_t r = 0; r < FIRST_ROUND; r++)
        squares += pow(residuals[(size_t)a * FIRST_ROUND + r] - residuals[(size_t)b * FIRST_ROUND + r], 2);
    return squares / (FIRST_ROUND - 1);
}

bool judge_contest(Result *result, const Summary *summary, GError **error) {
    const Settings *settings = result->settings;
    int points = result->ledger->points, column = judged_column(result, summary, error);
    g_autofree double *residuals =
        column == NO_COLUMN ? NULL : first_residuals(result, summary, column, error);
    if (!residuals) return false;
    g_autofree double *scores = g_new(double, points);
    for (int point = 0; point < points; point++) {
        double estimate = *summary_figure(summary, FIELD_PLAIN_ESTIMATE, point, column);
        scores[point] = isnan(estimate) ? -INFINITY : settings->best == BEST_MAX ? estimate : -estimate;
    }
    Selection selection = {points, settings->confidence, settings->delta, FIRST_ROUND};
    uint64_t size = summary->total.count;
    for (int point = 0; point < points; point++) {
        for (int rival = 0; rival < points && !result->dropped[point]; rival++) {
            /* A rival dropped in this round still counts. */
            double lead = scores[rival] - scores[point];
            if (rival == point || !(lead >= 0) || (result->dropped[rival] && result->dropped[rival] < size))
                continue;
            double allowance =
                selection_allowance(selection, difference_variance(residuals, point, rival), (double)size);
            if (lead > allowance || (allowance == 0 && rival < point)) result->dropped[point] = size;
        }
    }
    return true;
}
