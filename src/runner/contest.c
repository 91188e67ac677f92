/* --best: Kim and Nelson's screening, applied at the end of each round. */
#include <gsl/gsl_statistics_double.h>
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

enum { MOST_SAMPLES = 4 << 20 };

/* For each point, (K - pN) / mean N in its first samples: a ratio's error is, to first order, the mean of
 * these. */
typedef struct {
    size_t count;
    double *residuals;
} History;

static void history_clear(History *history) { g_free(history->residuals); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

static bool read_history(History *history, const Result *result, const Summary *summary, int column,
                         GError **error) {
    size_t points = (size_t)summary->scenario_count, length = panel_length(summary->catalog, (int)points);
    size_t count = history->count =
        MIN(summary->kept, CLAMP(MOST_SAMPLES / points, FIRST_ROUND, DEFAULT_SAMPLES));
    history->residuals = g_new0(double, points *count);
    g_autofree double *weights = g_new0(double, points *count);
    for (size_t done = 0; done < count; done += length) {
        g_auto(Panel) panel = panel_new(summary->catalog, (int)points, done + 1, MIN(length, count - done));
        if (!samples_read(result->samples, &panel, error)) return false;
        for (size_t i = 0; i < points * panel.count; i++) {
            size_t point = i / panel.count, r = i % panel.count,
                   at = panel_index(&panel, (int)point, r, column);
            weights[point * count + done + r] = panel.weights[at];
            if (panel.weights[at] != 0)
                history->residuals[point * count + done + r] = panel.values[at] * panel.weights[at];
        }
    }
    for (size_t point = 0; point < points; point++) {
        double *values = history->residuals + point * count, *own = weights + point * count;
        double weight = gsl_stats_mean(own, 1, count), ratio = gsl_stats_mean(values, 1, count) / weight;
        for (size_t r = 0; weight != 0 && r < count; r++) values[r] = (values[r] - ratio * own[r]) / weight;
    }
    return true;
}

/* The procedure's variance is that of the first round. A rare event may first show later, so it is the
 * greater of that and the variance so far. */
static double difference_variance(const History *history, int a, int b) {
    const double *first = history->residuals + (size_t)a * history->count,
                 *second = history->residuals + (size_t)b * history->count;
    double sum = 0, squares = 0, variance = 0;
    for (size_t r = 1; r <= history->count; r++) {
        double difference = first[r - 1] - second[r - 1];
        sum += difference;
        squares += difference * difference;
        if (r == FIRST_ROUND || r == history->count)
            variance = fmax(variance, (squares - sum * sum / (double)r) / (double)(r - 1));
    }
    return variance;
}

bool judge_contest(Result *result, const Summary *summary, GError **error) {
    const Settings *settings = result->settings;
    int points = result->ledger->points, column = judged_column(result, summary, error);
    g_auto(History) history = {0};
    if (column == NO_COLUMN || !read_history(&history, result, summary, column, error)) return false;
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
            double variance = difference_variance(&history, point, rival);
            bool is_uneventful =
                lead < settings->delta && variance <= 1e-18 * settings->delta * settings->delta;
            if (is_uneventful && (double)size < uneventful_replications(settings->delta)) continue;
            double allowance = selection_allowance(selection, variance, (double)size);
            if (lead > allowance || (allowance == 0 && rival < point)) result->dropped[point] = size;
        }
    }
    return true;
}
