/* The columns of a set of replications.
 *
 * Every thread, rank and file numbers its columns in its own way, and a column is known by its statistic and
 * entity. A catalog is reference-counted and changes only while it has one owner, so threads share it with no
 * lock. It only grows: data laid out for its earlier self is the first columns of today's. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "model/statistics.h"
#include "stats/moments.h"

/* Every catalog starts with two columns of the runner's: 1 where the scenario has the replication, and 1
 * where the replication ended in an error stop. */
enum { COLUMN_REPORTED, COLUMN_FAILED, OWN_COLUMNS };
enum { STAT_OWN = STAT_COUNT, NO_COLUMN = -1 };

typedef struct {
    int statistic;
    char *entity;
    int basis; /* the column whose numerator is this one's denominator where it is absent, or NO_COLUMN */
    int block;
} Heading;

typedef struct {
    GPtrArray *headings;
    GArray *controls; /* the columns of STAT_RUN_CONTROL */
    GHashTable *index;
    atomic_int owners;
} Catalog;

Catalog *catalog_new(void);
Catalog *catalog_ref(Catalog *catalog);
void catalog_unref(Catalog *catalog);

static inline int catalog_width(const Catalog *catalog) { return (int)catalog->headings->len; }

static inline const Heading *catalog_heading(const Catalog *catalog, int column) {
    return catalog->headings->pdata[column];
}

static inline bool statistic_is_metric(int statistic) {
    return statistic < STAT_COUNT && statistic_info[statistic].measure != MEASURE_SUPPORT;
}

static inline bool statistic_is_ratio(int statistic) {
    return statistic < STAT_COUNT && statistic_info[statistic].measure == MEASURE_RATIO;
}

/* "kind/statistic"; free with g_free. */
char *statistic_path(int statistic);
/* The inverse, or -1. */
int statistic_from_path(const char *path);

/* NO_COLUMN if there is none. */
int catalog_find(const Catalog *catalog, int statistic, const char *entity);

/* Appends a copy of `heading`. Replaces a shared *catalog by a private one first. */
void catalog_add(Catalog **catalog, Heading heading);

/* Appends the columns of `other` that *catalog lacks. */
void catalog_absorb(Catalog **catalog, const Catalog *other);

/* The wanted columns and their bases, sorted by name. */
Catalog *catalog_sorted(const Catalog *catalog, const bool *wanted);

/* For each column of `to`, its number in `from` or NO_COLUMN. Free with g_free. */
int *catalog_sources(const Catalog *to, const Catalog *from);

/* Whether the columns of `catalog` are the first columns of `other`. */
bool catalog_is_prefix(const Catalog *catalog, const Catalog *other);

/* Of the first `width` columns. */
Shape catalog_shape(const Catalog *catalog, int width);
