/* Mergeable centred moments of many columns at once.
 *
 * In each replication a column has a numerator K and a denominator N. Its moments lie in planes: plane p of
 * column c is moments[p * stride + c]. Every loop runs across columns, so the vector width changes no bit.
 *
 * The order of the planes is part of the result file's format. */
#pragma once

#include <stddef.h>

enum { MOMENT_LANES = 8 };

typedef enum {
    SUM_K,
    SUM_N,
    MEAN_K,
    MEAN_N,
    /* Sums of products of deviations from the means. */
    CO_KK,
    CO_KN,
    CO_NN,
    CO_KKK,
    CO_KKN,
    CO_KNN,
    CO_NNN,
    NONZERO_K,
    NONZERO_N,
    /* Of R = K / N, over the replications whose N is not 0. */
    MEAN_R,
    CO_RR,
    /* 1 if any replication had the column. */
    PRESENT,
    /* Products with the same column of the reference scenario, whose letter comes second. */
    PAIR_KK,
    PAIR_KN,
    PAIR_NK,
    PAIR_NN,
    /* Then two planes for each control: its products with K and with N. */
    CONTROL_PLANES
} Plane;

typedef struct {
    size_t stride;       /* a multiple of MOMENT_LANES */
    const int *controls; /* the columns whose K is a control variate */
    int control_count;
} Shape;

/* One scenario's replications: each row is `stride` numerators, then `stride` denominators. */
typedef struct {
    const double *const *rows;
    int count;
} Batch;

static inline size_t moments_stride(int width) {
    return ((size_t)width + MOMENT_LANES - 1) / MOMENT_LANES * MOMENT_LANES;
}

static inline int moments_planes(Shape shape) { return CONTROL_PLANES + 2 * shape.control_count; }
static inline size_t moments_size(Shape shape) { return (size_t)moments_planes(shape) * shape.stride; }

/* Fills zeroed `moments`, but for PRESENT and the PAIR planes. */
void moments_fold(double *moments, Shape shape, Batch batch);

/* Fills the PAIR planes, once both scenarios are folded. */
void moments_fold_pair(double *moments, const double *reference, Shape shape, Batch batch,
                       Batch reference_batch);

/* Adds `later` to `moments`. Each stands for its count of replications. */
void moments_merge(double *moments, double count, const double *later, double later_count, Shape shape);

/* The same for the PAIR planes, before either scenario has been through moments_merge. */
void moments_merge_pair(double *moments, const double *reference, double count, const double *later,
                        const double *later_reference, double later_count, Shape shape);

/* Gives a zeroed column exactly the moments that K = 0 and N = the K of `basis` would have folded to. */
void moments_fill_absent(double *moments, Shape shape, int column, int basis);
