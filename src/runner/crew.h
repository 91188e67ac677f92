/* The threads of one process, running tasks from a board. The calling thread is one of them, and between
 * steps it also does everything else: collecting, progress, checkpoints and messages to other ranks. */
#pragma once

#include "native/native.h"
#include "runner/board.h"

/* What the tasks of one pass over the replications are. It travels to the other ranks. */
typedef struct {
    double warmup;
    double probe_interval; /* if positive, the rows are the steps of the warm-up series and not the reports */
    bool has_rounds, keeps_going;
} Pass;

/* How many steps a warm-up series has. */
enum { PROBES = 100 };

typedef struct {
    const Model *model;
    const Settings *settings;
    const FileService *files;
    Native *native; /* NULL keeps to the interpreter */
    int threads;
    const uint64_t *dropped; /* as in Result; changes only while no task is out */
    Pass pass;
    double pulse; /* seconds */
} Crew;

/* Called on the calling thread between its pieces, when it `is_free`, and at each pulse. It closes the board.
 */
typedef void Attend(void *context, bool is_free);

/* Returns when the board has closed. */
void crew_work(const Crew *crew, Board *board, Attend *attend, void *context);

/* The kernel's settings for one point. `values` receives a number for each factor. */
RunSettings run_settings_at(const Settings *settings, int point, double *values);

/* Sets *native as --engine asks: NULL for the interpreter. False if the native engine is required and fails.
 */
bool prepare_engine(const Model *model, int choice, int threads, Native **native, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Native, native_free)

Failure failure_from_stop(const Stop *stop, uint64_t task);

/* Adds a run-time warning to a set of strings. Those that differ only in their numbers are one kind. */
bool is_new_warning(GHashTable *warned, const char *warning);
