/* Running replications: all that the kernel shows to the runner.
 *
 * A Simulation belongs to one thread at a time and is reused from one replication to the next. What a
 * replication computes depends on the model, the RunSettings and its number, and on nothing else. */
#pragma once

#include <stdint.h>

#include "model/outline.h"
#include "model/statistics.h"

typedef struct Simulation Simulation;
typedef struct Engine Engine;
typedef struct FileService FileService;

typedef enum { NEGATIVE_DELAY_STOP, NEGATIVE_DELAY_ZERO, NEGATIVE_DELAY_REDRAW } NegativeDelay;
typedef enum { STREAM_TRANSFER, STREAM_GENERATE, STREAM_ADVANCE, STREAM_TIES, STREAM_USE_COUNT } StreamUse;

/* Past any of these a replication ends in an error stop that names the option. */
typedef struct {
    uint64_t memory;        /* --max-memory: bytes that one Simulation may hold */
    uint64_t transactions;  /* --max-transactions: alive at once */
    uint64_t stalled_steps; /* --max-stalled-steps: with neither the clock nor the count moving */
    uint64_t idle_steps;    /* --max-idle-steps: with the termination count not moving, and no --until */
    int depth;              /* --max-depth: of calls among variables, functions and procedures */
} Limits;

typedef struct {
    uint64_t seed;
    int64_t start; /* the reporting START's count; 0 keeps the model's */
    double until;  /* the clock at which that START ends; 0 for none */
    double warmup; /* the clock from which metrics are measured; 0 for none */
    NegativeDelay negative_delay;
    int generators[STREAM_USE_COUNT]; /* 0 for ties turns shuffling off */
    bool gpss_world_random;
    const double *settings; /* one for each of TranslateRequest.settings */
    bool controls;          /* record STAT_RUN_CONTROL */
    /* If positive, Observer.probe is called at each multiple of this clock interval. */
    double probe_interval;
    const FileService *files; /* NULL makes OPEN of a file an error stop */
    Limits limits;
} RunSettings;

RunSettings run_settings_default(void);

enum { BASIS_ONE = -1, BASIS_ZERO = -2 };

/* Columns appear as a Simulation meets entities and destinations, so two Simulations number them
 * differently: (statistic, entity) is the identity. */
typedef struct {
    Statistic statistic;
    const char *entity;
    /* In a replication without this column its numerator is 0 and its denominator is 1, 0, or the
     * numerator of the earlier column with this index: a facility that nobody seized was idle for the
     * whole duration, and a destination that nobody took lost all its site's visits. */
    int basis;
    int block; /* for routing and block statistics the block's number, otherwise 0 */
} Column;

typedef struct {
    double numerator, denominator;
} Tally;

/* One report of one replication, valid during the callback. */
typedef struct {
    int ordinal;   /* from 0 within the replication */
    bool is_final; /* the state at the end, not a report that the model asked for */
    /* Every column this Simulation has met. The list only grows; `entity` lives as long as it does. */
    const Column *columns;
    int column_count;
    const Tally *tallies;   /* for every column, absent ones filled in by their basis */
    const uint8_t *present; /* 1 where this report has the column, else 0 */
} Record;

/* Callbacks may be NULL. They must not run the Simulation that calls them. */
typedef struct {
    void *context;
    /* Called at least once in a replication that finishes. A later error stop voids earlier calls. */
    void (*report)(void *context, const Record *record);
    /* The totals so far, for warm-up series. */
    void (*probe)(void *context, const Record *record);
    /* Called every few thousand steps; false abandons the replication. */
    bool (*carry_on)(void *context);
    /* A line of the journal: SHOW, ANOVA, traces and run-time warnings. */
    void (*journal)(void *context, const char *line);
    bool trace; /* journal every block entry */
} Observer;

typedef enum { RUN_FINISHED, RUN_STOPPED, RUN_ABANDONED } RunOutcome;

/* An error stop. */
typedef struct {
    char reason[400];
    Place place;
    int block;           /* the block being entered, or 0 */
    int64_t transaction; /* 0 if none was active */
    double clock;
} Stop;

/* NULL if memory runs out. The model must outlive the Simulation. */
Simulation *simulation_new(const Model *model);
void simulation_free(Simulation *sim);

/* Replications count from 1. */
RunOutcome simulation_run(Simulation *sim, const RunSettings *settings, uint64_t replication,
                          const Observer *observer);

/* Why the last run ended in RUN_STOPPED. */
const Stop *simulation_stop(const Simulation *sim);

/* NULL, the default, is the interpreter. May be called between replications or from `carry_on`. */
void simulation_use_engine(Simulation *sim, const Engine *engine);
