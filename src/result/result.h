/* A study and what has been run of it. A checkpoint, a shard and a finished result are all this. */
#pragma once

#include <jansson.h>

#include "result/ledger.h"
#include "result/options.h"
#include "result/samples.h"

/* Results with another number cannot be pooled. Raise it whenever a seed comes to give other replications. */
enum { NUMERICS_VERSION = 1 };

enum { DEFAULT_SAMPLES = 10000, MOST_FAILURES_LISTED = 100 };

/* A replication's error stop. */
typedef struct {
    uint64_t task;
    int file, line, column;
    int64_t transaction;
    double clock;
    char reason[400];
} Failure;

/* What --warmup auto found. */
typedef struct {
    uint64_t replications; /* of the pilot; 0 until it has run */
    double cut, horizon;
    char *slowest;  /* the series that set the cut, or NULL */
    GArray *curve;  /* its means in equal steps up to the horizon */
    char *drifting; /* a series that has not settled by half the run, or NULL */
    char *growing;  /* a series that still rises at the end, or NULL */
} Warmup;

typedef struct Summary Summary;

typedef struct gpssmc_result {
    Options *options;
    Settings *settings;
    Outline outline;    /* a copy, so that a stored result needs no model */
    GPtrArray *owned;   /* what the outline points to */
    GHashTable *inputs; /* path to SHA-256, for the data files that the model read */
    int numerics;
    Ledger *ledger;
    Samples *samples;
    GArray *failures; /* the first ones that --keep-going passed over */
    GArray *stop;     /* the one that ended the study, if one did */
    Warmup warmup;
    uint64_t *dropped; /* for each point, the last replication that --best ran; 0 while it is in contention */
    bool is_complete;
    Summary *summary; /* NULL while the study runs */
} Result;

/* With no replications yet. NULL if the options do not go together. */
Result *result_new(const Options *options, const Outline *outline, GError **error);
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* Replaces the options by a copy of others that have no settings_conflict with them. */
bool result_set_options(Result *result, const Options *options, GError **error);

static inline uint64_t result_replications(const Result *result) {
    return ledger_last(result->ledger) + 1 - ledger_first(result->ledger);
}

/* The clock from which the study measures. */
static inline double result_warmup(const Result *result) {
    return result->settings->is_warmup_auto ? result->warmup.cut : result->settings->run.warmup;
}

/* The last replication that is kept singly, if each takes `bytes`. */
uint64_t result_last_kept(const Result *result, double bytes);

/* What differs, such as "--seed", so that the two cannot be pooled; or NULL. Free with g_free. */
char *result_conflict(const Result *a, const Result *b);

GHashTable *inputs_new(void);

/* Adds to `inputs` those of `more`, and returns the path of one that differs, or NULL. */
const char *inputs_absorb(GHashTable *inputs, GHashTable *more);

/* Appends as many as are listed. */
void failures_append(GArray *failures, const Failure *more, guint count);

/* Takes over what an earlier sitting ran, and leaves it fit only to be freed. */
void result_continue(Result *result, Result *earlier);

/* Joins the shard that follows, and leaves `later` fit only to be freed. */
void result_append(Result *result, Result *later);

/* The commands that run the study again, and that replay one task. Free with g_free. */
char *result_command(const Result *result);
char *result_replay_command(const Result *result, uint64_t task);

/* All but the ledger's numbers and the samples, for the result file. `sorted` gives the columns. */
json_t *result_describe(const Result *result, const Ledger *sorted);

/* The inverse: a result with an empty ledger of those columns, or NULL. `last` is the described range's. */
Result *result_from_description(json_t *description, uint64_t *last);

/* Text that may not be UTF-8, and a number that may not be finite, which becomes null. */
json_t *json_text(const char *text);
json_t *json_figure(double value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)
