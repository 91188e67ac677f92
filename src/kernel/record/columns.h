/* The columns that a Simulation has met, and their tallies in the record being made. */
#pragma once

#include "kernel/state.h"

typedef struct Recorder {
    Column *columns;
    Tally *tallies;
    uint8_t *present;
    int count;
    int findable;       /* those past it are left over from a stop for memory */
    Map index;          /* a column's number plus 1, by a key of its finder's choosing */
    int *block_columns; /* each block's first */
    int blocks_added;
    Map matrices; /* see cell_columns */
} Recorder;

/* `key` identifies the column among those of its statistic. Returns its number, or -1. */
static inline int column_find(const Recorder *recorder, Statistic statistic, uint64_t key) {
    return (int)(intptr_t)map_find(&recorder->index, key << 6 | statistic) - 1;
}

/* Lets column_find find a column. */
void column_remember(Simulation *sim, int column, uint64_t key);

/* The entity's name is the given texts joined by a colon; `detail` may be NULL. */
int column_add(Simulation *sim, Statistic statistic, int basis, int block, const char *entity,
               const char *detail);

static inline void column_set(Recorder *recorder, int column, double numerator, double denominator) {
    recorder->tallies[column] = (Tally){numerator, denominator};
    recorder->present[column] = 1;
}

static inline void column_increase(Recorder *recorder, int column, double numerator, double denominator) {
    Tally old = recorder->present[column] ? recorder->tallies[column] : (Tally){0};
    column_set(recorder, column, old.numerator + numerator, old.denominator + denominator);
}

/* Fills in the columns that were not set, and returns the finished record. */
Record columns_finish(Recorder *recorder);

void record_entities(Simulation *sim);
void record_blocks(Simulation *sim);

/* The first column, and so the basis of averages over time. */
enum { DURATION_COLUMN = 0 };
