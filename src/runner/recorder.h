/* Turns the kernel's records into rows of one thread's ledger. */
#pragma once

#include "kernel/replication.h"
#include "result/ledger.h"

typedef struct {
    Catalog *catalog; /* for reports, the kernel's columns after the runner's own */
    Ledger *ledger;   /* of the piece being run, sharing that catalog */
    int known;        /* kernel columns that have been looked at */
    GArray *series;   /* for probes, each column of the catalog after the runner's own */
    bool conducts;
    uint64_t max_columns;
    uint64_t replication;
    int point, probes;
    bool is_too_wide;
} Recorder;

Recorder recorder_new(bool conducts, uint64_t max_columns);
void recorder_clear(Recorder *recorder);

void recorder_begin(Recorder *recorder, uint64_t replication, int point);
void recorder_add_report(Recorder *recorder, const Record *record);

/* Adds what utilisations and queue lengths have gathered since the last probe, as the next stage. */
void recorder_add_probe(Recorder *recorder, const Record *record);

/* Adds the row of a replication that ended in an error stop. */
void recorder_add_failure(Recorder *recorder);
