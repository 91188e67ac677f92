/* Estimates and confidence intervals from a column's moments. */
#pragma once

#include <stdbool.h>

#include "stats/moments.h"

/* One column of one scenario. A replication that the scenario lacks was accumulated as (0, 0). */
typedef struct {
    const double *moments; /* at the column */
    size_t stride;
    double rows; /* all that were accumulated */
    /* Those that count: for a ratio the scenario's replications, for a plain mean the defined ones. */
    double size;
} Series;

static inline double series_moment(Series series, int plane) {
    return series.moments[(size_t)plane * series.stride];
}

/* NaN stands for what the data cannot tell. */
typedef struct {
    double value, std_error, freedom;
} Estimate;

typedef struct {
    double low, high;
} Interval;

/* p = sum K / sum N, with the delta method's standard error. */
Estimate pooled_estimate(Series series);

/* The sum of (K - pN)^2. */
double residual_squares(Series series);

/* The skewness of K - pN; 0 for a constant. */
double residual_skewness(Series series);

/* The mean of the replications' own K / N. */
Estimate replication_estimate(Series series);

/* `series` minus `reference`, which its PAIR planes refer to. */
Estimate paired_difference(Series series, Series reference);

/* The point that Student's t exceeds with probability `tail`, which is in (0, 0.5). */
double student_upper_quantile(double tail, double freedom);

Interval student_interval(Estimate estimate, double confidence);

/* For a fraction of `trials` decisions that need not be independent within a replication. */
Interval wilson_interval(Estimate estimate, double trials, double confidence);
