/* Control variates: regression on sums whose true mean is zero. */
#pragma once

#include "stats/interval.h"

typedef struct Regression Regression;

/* Chooses and factors the controls of one scenario, which has `size` of the `rows` replications. */
Regression *regression_new(const double *moments, Shape shape, double rows, double size);
void regression_free(Regression *regression);

int regression_control_count(const Regression *regression);

/* The adjusted estimate of a column of that scenario; the pooled one where no control applies. */
Estimate regression_estimate(const Regression *regression, Series series);
