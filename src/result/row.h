/* What one replication gave in one scenario. */
#pragma once

#include <stdint.h>

#include "result/catalog.h"

/* A scenario is a point of the sweep at a stage, which is a report of the model. Its slot is
 * stage * points + point, so that meeting a new stage renumbers nothing. */
typedef struct {
    uint64_t replication;
    int32_t slot;
    int32_t width;
    /* Numerators, denominators, then a byte that is 1 where the column is present: `stride` of each, padded
     * with zeros. */
    double values[];
} Row;

static inline size_t row_size(int width) {
    return sizeof(Row) + moments_stride(width) * (2 * sizeof(double) + 1);
}

static inline double *row_denominators(const Row *row) {
    return (double *)row->values + moments_stride(row->width);
}

static inline uint8_t *row_presence(const Row *row) {
    return (uint8_t *)(row->values + 2 * moments_stride(row->width));
}

/* The next of rows packed end to end. */
static inline const Row *row_after(const Row *row) {
    return (const Row *)((const char *)row + row_size(row->width));
}

/* All zero. Free with g_free. */
Row *row_new(int width);

/* Fills `to`, which is as wide as `catalog`, from a row of another catalog or of this one's past. `sources`
 * comes from catalog_sources, or is NULL where the numbering is the same. */
void row_convert(Row *to, const Catalog *catalog, const Row *from, const int *sources);

/* The same into a new row. */
Row *row_converted(const Catalog *catalog, const Row *from, const int *sources);
