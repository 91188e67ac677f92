/* The `samples` and `weights` datasets of a file, seen as panels. */
#pragma once

#include "result/samples.h"
#include "store/hdf.h"

/* Those of one statistic, which has the columns from `first` up to `end`. */
typedef struct {
    int first, end;
    Handle samples, weights; /* a plain statistic has no weights */
} Sheet;

/* An array of Sheet that closes their handles. */
GArray *sheets_new(void);

/* Writes or reads a whole panel. The file's samples start at replication `first`. */
bool sheets_move(const GArray *sheets, bool is_write, Panel *panel, int points, uint64_t first);
