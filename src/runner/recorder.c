#include "runner/recorder.h"

#include <string.h>

#include "runner/crew.h"

typedef struct {
    int source; /* the kernel's column */
    Tally before;
} Followed;

Recorder recorder_new(bool conducts, uint64_t max_columns) {
    return (Recorder){.catalog = catalog_new(),
                      .series = g_array_new(FALSE, FALSE, sizeof(Followed)),
                      .conducts = conducts,
                      .max_columns = max_columns};
}

void recorder_clear(Recorder *recorder) {
    catalog_unref(recorder->catalog);
    g_array_unref(recorder->series);
}

void recorder_begin(Recorder *recorder, uint64_t replication, int point) {
    recorder->replication = replication;
    recorder->point = point;
    recorder->probes = 0;
    for (guint i = 0; i < recorder->series->len; i++)
        g_array_index(recorder->series, Followed, i).before = (Tally){0};
}

static bool is_series(Statistic statistic) {
    return statistic == STAT_STORAGE_UTILISATION || statistic == STAT_FACILITY_UTILISATION ||
           statistic == STAT_QUEUE_MEAN_LENGTH || statistic == STAT_USERCHAIN_MEAN_LENGTH;
}

static void learn_columns(Recorder *recorder, const Record *record, bool is_probe) {
    /* With one owner fewer, the catalog is copied at most once. */
    g_clear_pointer(&recorder->catalog, catalog_unref);
    for (; recorder->known < record->column_count; recorder->known++) {
        const Column *column = &record->columns[recorder->known];
        int basis = column->basis == BASIS_ZERO ? NO_COLUMN : column->basis + OWN_COLUMNS;
        if (is_probe && !is_series(column->statistic)) continue;
        if (is_probe || column->basis == BASIS_ONE) basis = COLUMN_REPORTED;
        catalog_add(&recorder->ledger->catalog,
                    (Heading){(int)column->statistic, (char *)column->entity, basis, column->block});
        Followed followed = {.source = recorder->known};
        if (is_probe) g_array_append_val(recorder->series, followed);
    }
    recorder->catalog = catalog_ref(recorder->ledger->catalog);
}

static Row *add_row(Recorder *recorder, int stage, bool has_failed) {
    Row *row = ledger_add_row(recorder->ledger, recorder->replication,
                              stage * recorder->ledger->points + recorder->point);
    if (has_failed) memset(row->values, 0, row_size(row->width) - sizeof(Row));
    row->values[COLUMN_REPORTED] = !has_failed;
    row->values[COLUMN_FAILED] = has_failed;
    for (int c = 0; c < OWN_COLUMNS; c++) {
        row_denominators(row)[c] = 1;
        row_presence(row)[c] = 1;
    }
    return row;
}

void recorder_add_report(Recorder *recorder, const Record *record) {
    int stage = record->is_final ? 0 : record->ordinal + recorder->conducts, count = record->column_count;
    if (recorder->known < count) learn_columns(recorder, record, false);
    /* Each control variate gives every column two more planes of moments. */
    uint64_t planes = CONTROL_PLANES + 2 * (uint64_t)recorder->catalog->controls->len;
    uint64_t columns = (uint64_t)count * (uint64_t)(stage + 1) * (uint64_t)recorder->ledger->points;
    recorder->is_too_wide |= columns * planes > recorder->max_columns * CONTROL_PLANES;
    if (recorder->is_too_wide) return;
    Row *row = add_row(recorder, stage, false);
    double *restrict numerators = row->values + OWN_COLUMNS, *restrict denominators =
                                                                 row_denominators(row) + OWN_COLUMNS;
    const Tally *restrict tallies = record->tallies;
    for (int i = 0; i < count; i++) {
        numerators[i] = tallies[i].numerator;
        denominators[i] = tallies[i].denominator;
    }
    memcpy(row_presence(row) + OWN_COLUMNS, record->present, (size_t)count);
}

void recorder_add_probe(Recorder *recorder, const Record *record) {
    if (recorder->known < record->column_count) learn_columns(recorder, record, true);
    if (recorder->probes == PROBES) return;
    Row *row = add_row(recorder, recorder->probes++, false);
    for (guint i = 0; i < recorder->series->len; i++) {
        Followed *followed = &g_array_index(recorder->series, Followed, i);
        Tally now = record->present[followed->source] ? record->tallies[followed->source] : (Tally){0};
        /* An entity met late has been there, idle, since the clock began. */
        double span = followed->before.denominator > 0 ? now.denominator - followed->before.denominator
                                                       : now.denominator / recorder->probes;
        row->values[OWN_COLUMNS + i] = span > 0 ? (now.numerator - followed->before.numerator) / span : 0;
        row_denominators(row)[OWN_COLUMNS + i] = 1;
        row_presence(row)[OWN_COLUMNS + i] = record->present[followed->source];
        followed->before = now;
    }
}

void recorder_add_failure(Recorder *recorder) { add_row(recorder, 0, true); }
