/* Tests of whether random decisions follow their declared probabilities. */
#pragma once

#include <stddef.h>

/* One destination of a site. Each decision adds its p to `expected` and p(1 - p) to `variance`. */
typedef struct {
    double taken, visits, expected, variance;
} Branch;

double branch_z(Branch branch);

/* Two-sided. */
double branch_p_value(Branch branch);

/* For all the destinations of one site together. */
double site_p_value(const Branch *branches, size_t count);

/* Replaces p-values by Holm's adjusted ones. */
void holm_adjust(double *p_values, size_t count);
