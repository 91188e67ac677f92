/* White's marginal standard error rule: drop the d batches that minimise the squared deviations of the rest
 * over the square of their number. */
#include "stats/mser.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double mean(const double *values, int from, int to) {
    return gsl_stats_mean(values + from, 1, (size_t)(to - from));
}

static int mser_cut(const double *means, int count) {
    int best = 0;
    double least = INFINITY, rounding = 1e-9 * mean(means, 0, count);
    for (int cut = 0; cut <= count / 2; cut++) {
        double rest = count - cut;
        double score = (gsl_stats_tss(means + cut, 1, (size_t)rest) + rounding * rounding) / (rest * rest);
        if (score < least) {
            least = score;
            best = cut;
        }
    }
    return best;
}

Transient find_transient(const double *means, const double *std_errors, int count) {
    int quarter = count / 4, half = count / 2, last = count - quarter;
    /* One batch's error bounds that of an average of batches, however they are correlated. */
    double noise = mean(std_errors, half, count), level = mean(means, half, count);
    if (isnan(noise)) noise = 0.1 * fabs(level);
    return (Transient){
        .cut = mser_cut(means, count),
        .is_drifting = fabs(mean(means, quarter, half) - level) > fmax(2 * noise, 1e-6 * fabs(level)),
        .is_growing = mean(means, last, count) - mean(means, half, last) > fmax(2 * noise, 0.1 * level),
    };
}
