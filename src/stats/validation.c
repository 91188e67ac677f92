#include "stats/validation.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdbool.h>

/* At a variance of 100 the normal tail at the 0.001 level is still a fifth too small; at 1000, 2%. */
static const double NORMAL_VARIANCE = 1000;
/* Where p varies there is no exact tail, only bounds that cost power, so the normal takes over sooner. */
static const double NORMAL_VARIANCE_OF_MIXTURE = 100;

/* Sums of millions of probabilities carry rounding error. */
static double excess(Branch branch) {
    double difference = branch.taken - branch.expected;
    return fabs(difference) <= 1e-9 * branch.expected && fabs(difference) < 0.5 ? 0 : difference;
}

double branch_z(Branch branch) { return excess(branch) == 0 ? 0 : excess(branch) / sqrt(branch.variance); }

/* The binomial tail from `successes` away from the mean, for a mean of a few thousand at most. The terms are
 * summed directly, since GSL's incomplete beta function fails at large sizes. */
static double binomial_tail(double successes, double trials, double p) {
    double mean = trials * p, log_odds = log(p) - log1p(-p), log_term = trials * log1p(-p), sum = 0;
    bool is_upper = successes > mean;
    long last = (long)fmin(is_upper ? trials : successes, 4 * mean + 400);
    for (long k = 0; k <= last; k++) {
        if (!is_upper || (double)k >= successes) sum += exp(log_term);
        log_term += log((trials - (double)k) / (double)(k + 1)) + log_odds;
    }
    return sum;
}

/* Bennett's bound on either tail, for steps of at most 1. */
static double bennett_tail(double distance, double variance) {
    return exp(distance - (variance + distance) * log1p(distance / variance));
}

double branch_p_value(Branch branch) {
    if (excess(branch) == 0) return 1;
    double p = branch.expected / branch.visits;
    if (branch.variance <= 0 || p <= 0 || p >= 1) return 0;
    double binomial_variance = branch.expected * (1 - p);
    bool is_mixture = branch.variance < 0.999 * binomial_variance;
    if (branch.variance >= (is_mixture ? NORMAL_VARIANCE_OF_MIXTURE : NORMAL_VARIANCE))
        return 2 * gsl_cdf_ugaussian_Q(fabs(branch_z(branch)));

    double tail = is_mixture ? bennett_tail(fabs(excess(branch)), branch.variance) : 1;
    /* Unequal probabilities make the tails lighter than the binomial's (Hoeffding), so it bounds them too. */
    if (binomial_variance < 2 * NORMAL_VARIANCE)
        tail = fmin(tail, p <= 0.5 ? binomial_tail(branch.taken, branch.visits, p)
                                   : binomial_tail(branch.visits - branch.taken, branch.visits, 1 - p));
    return fmin(1, 2 * tail);
}

double site_p_value(const Branch *branches, size_t count) {
    double least = 1, chi_square = 0;
    bool is_normal = true;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (branches[i].expected == 0 && branches[i].taken == 0) continue;
        used++;
        least = fmin(least, branch_p_value(branches[i]));
        is_normal = is_normal && branches[i].variance >= NORMAL_VARIANCE_OF_MIXTURE;
        chi_square += excess(branches[i]) * excess(branches[i]) / branches[i].expected;
    }
    if (used <= 2) return least; /* two exits are one test, seen from either side */
    if (!is_normal) return fmin(1, least * (double)used);
    /* Far in the tail GSL reports underflow as an error. */
    return chi_square > 4 * (double)used + 2000 ? 0 : gsl_cdf_chisq_Q(chi_square, (double)used - 1);
}

void holm_adjust(double *p_values, size_t count) {
    size_t *order = g_new(size_t, count);
    gsl_sort_index(order, p_values, 1, count);
    double highest = 0;
    for (size_t rank = 0; rank < count; rank++) {
        highest = fmax(highest, fmin(1, (double)(count - rank) * p_values[order[rank]]));
        p_values[order[rank]] = highest;
    }
    g_free(order);
}
