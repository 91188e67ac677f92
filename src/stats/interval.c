#include "stats/interval.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* A difference of sums this much smaller than its terms is rounding error. */
static const double CANCELLED = 1e-14;
/* So is a spread this much smaller than the value. */
static const double NEGLIGIBLE = 1e-13;

static double pooled_value(Series series) {
    if (series_moment(series, SUM_N) == 0) return NAN;
    /* The means of constants are exact, where their sums may not be. */
    if (series_moment(series, CO_KK) == 0 && series_moment(series, CO_NN) == 0)
        return series_moment(series, MEAN_K) / series_moment(series, MEAN_N);
    return series_moment(series, SUM_K) / series_moment(series, SUM_N);
}

double residual_squares(Series series) {
    double p = pooled_value(series);
    double terms = series_moment(series, CO_KK) + p * p * series_moment(series, CO_NN);
    double squares = terms - 2 * p * series_moment(series, CO_KN);
    double noise = NEGLIGIBLE * series_moment(series, MEAN_K);
    return squares <= CANCELLED * terms + series.rows * noise * noise ? 0 : squares;
}

Estimate pooled_estimate(Series series) {
    Estimate estimate = {pooled_value(series), NAN, series.size - 1};
    if (series_moment(series, NONZERO_N) >= 2)
        estimate.std_error = sqrt(residual_squares(series) * series.size / (series.size - 1)) /
                             fabs(series_moment(series, SUM_N));
    return estimate;
}

double residual_skewness(Series series) {
    double p = pooled_value(series), squares = residual_squares(series);
    if (!(squares > 0)) return 0;
    double cubes = series_moment(series, CO_KKK) - 3 * p * series_moment(series, CO_KKN) +
                   p * p * (3 * series_moment(series, CO_KNN) - p * series_moment(series, CO_NNN));
    return cubes / squares * sqrt(series.size / squares);
}

Estimate replication_estimate(Series series) {
    double count = series_moment(series, NONZERO_N);
    return (Estimate){count >= 1 ? series_moment(series, MEAN_R) : NAN,
                      count >= 2 ? sqrt(fmax(series_moment(series, CO_RR), 0) / (count * (count - 1))) : NAN,
                      count - 1};
}

/* The difference is, to first order, the sum over replications of (K - pN) / sum N for one scenario minus the
 * same for the other. That holds whether or not both scenarios have every replication. */
Estimate paired_difference(Series series, Series reference) {
    Estimate own = pooled_estimate(series), other = pooled_estimate(reference);
    double p = own.value, q = other.value, size = fmin(series.size, reference.size);
    Estimate difference = {p - q, NAN, size - 1};
    if (isnan(own.std_error) || isnan(other.std_error)) return difference;

    double total = series_moment(series, SUM_N), other_total = series_moment(reference, SUM_N);
    double products = series_moment(series, PAIR_KK) - q * series_moment(series, PAIR_KN) -
                      p * series_moment(series, PAIR_NK) + p * q * series_moment(series, PAIR_NN);
    double terms = residual_squares(series) / (total * total) +
                   residual_squares(reference) / (other_total * other_total);
    double variance = terms - 2 * products / (total * other_total);
    bool is_rounding = terms == 0 || variance <= 100 * CANCELLED * terms;
    difference.std_error = is_rounding ? 0 : sqrt(variance * size / (size - 1));
    return difference;
}

double student_upper_quantile(double tail, double freedom) {
    if (freedom < 1e4) return gsl_cdf_tdist_Qinv(tail, freedom);
    /* GSL's iteration loses digits here, and Abramowitz and Stegun's 26.7.5 has them all. */
    double z = gsl_cdf_ugaussian_Qinv(tail), zz = z * z;
    double first = (zz + 1) / 4, second = ((5 * zz + 16) * zz + 3) / 96;
    double third = (((3 * zz + 19) * zz + 17) * zz - 15) / 384;
    return z * (1 + (first + (second + third / freedom) / freedom) / freedom);
}

Interval student_interval(Estimate estimate, double confidence) {
    if (isnan(estimate.std_error) || estimate.freedom < 1) return (Interval){NAN, NAN};
    double half = estimate.std_error == 0
                      ? 0
                      : estimate.std_error * student_upper_quantile((1 - confidence) / 2, estimate.freedom);
    return (Interval){estimate.value - half, estimate.value + half};
}

/* Wilson's lower limit with continuity correction is his plain limit for half a success fewer. */
static double wilson_limit(double p, double size, double z) {
    double spread = z * sqrt(p * (1 - p) / size + z * z / (4 * size * size));
    return (p + z * z / (2 * size) + spread) / (1 + z * z / size);
}

/* The effective size is Korn and Graubard's, for proportions from clustered samples. */
Interval wilson_interval(Estimate estimate, double trials, double confidence) {
    if (isnan(estimate.value) || estimate.freedom < 1) return (Interval){NAN, NAN};
    double p = estimate.value, tail = (1 - confidence) / 2, z = gsl_cdf_ugaussian_Qinv(tail), size = trials;
    if (isnan(estimate.std_error)) {
        size = 1; /* all the decisions fell in one replication */
    } else if (estimate.std_error > 0) {
        double scaled = z / (student_upper_quantile(tail, estimate.freedom) * estimate.std_error);
        size = fmin(trials, p * (1 - p) * scaled * scaled);
    }
    double below = p - 0.5 / size, above = p + 0.5 / size;
    return (Interval){below > 0 ? fmax(wilson_limit(below, size, -z), 0) : 0,
                      above < 1 ? fmin(wilson_limit(above, size, z), 1) : 1};
}
