/* The accumulators of a contiguous range of work, with bits that do not depend on how it was cut up.
 *
 * A task is one replication at one point of the sweep: number (replication - 1) * points + point.
 * Replications form aligned blocks of LEDGER_BLOCK. A whole block is folded into a node, and two sibling
 * nodes of the one binary tree over all blocks merge into their parent. What the range holds of a block at
 * either end stays as rows. So a range has exactly one form, of logarithmic size, and joining two gives the
 * form of their union.
 *
 * A scenario that lacks a replication (failed, dropped, or with fewer reports) has no row, which counts as
 * zeros. LEDGER_BLOCK is part of the result file's format. */
#pragma once

#include "result/row.h"

enum { LEDGER_BLOCK = 64 };

typedef struct {
    uint64_t first, count; /* replications */
    int width, slots;
    double *moments; /* for each slot, moments_size() of catalog_shape(catalog, width) */
} Node;

typedef struct {
    Catalog *catalog;
    int points;
    uint64_t from, to; /* tasks */
    GPtrArray *head;   /* the rows before the first whole block, once the range has passed into it */
    GArray *nodes;
    GPtrArray *tail;  /* the rows since the last block ended */
    GPtrArray *spare; /* rows to use again */
} Ledger;

Ledger *ledger_new(Catalog *catalog, int points, uint64_t from);
void ledger_free(Ledger *ledger);

static inline uint64_t ledger_first(const Ledger *ledger) {
    return ledger->from / (uint64_t)ledger->points + 1;
}

/* The last replication that is there at every point. */
static inline uint64_t ledger_last(const Ledger *ledger) { return ledger->to / (uint64_t)ledger->points; }

/* Appends a row as wide as the catalog, for the caller to fill. Only its padding is sure to be zero. */
Row *ledger_add_row(Ledger *ledger, uint64_t replication, int slot);

/* Takes back the rows added since the tail had `count`. */
static inline void ledger_drop_rows(Ledger *ledger, guint count) {
    g_ptr_array_set_size(ledger->tail, (gint)count);
}

/* Extends the range to task `to`, which is not past the end of the block that it was in. */
void ledger_advance(Ledger *ledger, uint64_t to);

/* Joins `next`, which starts where `ledger` ends, and frees it. */
void ledger_append(Ledger *ledger, Ledger *next);

/* A copy of the whole replications, in which every row and node has the same width and slots, and the catalog
 * is the columns that are present, sorted. Equal ranges of one study give equal copies. */
Ledger *ledger_sorted(const Ledger *ledger, int *slots);

/* The moments of all of a sorted ledger. Free its `moments`. */
Node ledger_total(const Ledger *sorted, int slots);

/* A ledger as flat arrays of doubles, for a file or another rank. */
typedef struct {
    size_t node_count, row_count;
    int slots, planes, width;
    uint64_t *node_first, *node_size;
    double *moments; /* [node][slot][plane][column] */
    uint64_t *row_replication, *row_slot;
    double *rows; /* [row][numerator, denominator, present][column] */
} FlatLedger;

FlatLedger ledger_flatten(const Ledger *ledger);
void flat_ledger_clear(FlatLedger *flat);

/* The MD5 of its arrays, which shows damage to a file. Free with g_free. */
char *flat_ledger_checksum(const FlatLedger *flat);

/* NULL if `flat` is not the form of that range. */
Ledger *ledger_inflate(const FlatLedger *flat, Catalog *catalog, int points, uint64_t from, uint64_t to);
