/* The replications that are kept singly: in memory, in a scratch file, or still in an earlier result file. */
#pragma once

#include "result/row.h"

/* A window of samples. Replication first + r of a slot starts at (slot * count + r) * width in both arrays.
 */
typedef struct {
    const Catalog *catalog;
    int slots;
    uint64_t first;
    size_t count;
    double *values;  /* K / N, or NaN where N is 0 */
    double *weights; /* N */
} Panel;

/* Every value is NaN. */
Panel panel_new(const Catalog *catalog, int slots, uint64_t first, size_t count);
void panel_clear(Panel *panel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Panel, panel_clear)

static inline size_t panel_index(const Panel *panel, int slot, size_t r, int column) {
    return ((size_t)slot * panel->count + r) * (size_t)catalog_width(panel->catalog) + (size_t)column;
}

/* How many replications make a panel that fits the processor's cache. */
size_t panel_length(const Catalog *catalog, int slots);

/* The metrics, and the columns that they can have as their basis. */
static inline bool statistic_has_samples(int statistic) {
    return statistic_is_metric(statistic) || statistic == STAT_ROUTING_VISITS || statistic == STAT_OWN;
}

/* Samples in an earlier file, as the store presents them. */
typedef struct {
    void *file;
    bool (*read)(void *file, Panel *panel, GError **error); /* a panel of this catalog and these slots */
    void (*close)(void *file);
    int slots;
} SampleFile;

typedef struct Samples Samples;

Samples *samples_new(void);
void samples_free(Samples *samples);

/* Lets what does not fit in a few MiB go to a nameless file in `folder`. */
void samples_spill_to(Samples *samples, const char *folder);

/* Each addition comes after the earlier ones. `rows` is packed Rows in order; it is taken over. */
bool samples_add_rows(Samples *samples, Catalog *catalog, GBytes *rows, GError **error);
void samples_add_file(Samples *samples, Catalog *catalog, uint64_t first, uint64_t last, SampleFile file);
void samples_add_all(Samples *samples, Samples *later); /* of files; leaves `later` empty */

/* Fills in what `samples` has of a new panel. */
bool samples_read(const Samples *samples, Panel *panel, GError **error);

/* What one replication of all scenarios takes in a result file. With `present`, of those columns only. */
double sample_bytes(const Catalog *catalog, int slots, const bool *present);
