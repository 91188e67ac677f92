/* Kim and Nelson's fully sequential selection of the best system (ACM TOMACS 11, 2001). */
#pragma once

typedef struct {
    int systems;
    double confidence, delta;
    double variance_size; /* the replications that the variances come from; at least 2 */
} Selection;

/* How far one system's mean may trail another's after `size` replications and stay in contention. `variance`
 * is that of their paired difference. At 0 the two need no more replications. */
double selection_allowance(Selection selection, double variance, double size);
