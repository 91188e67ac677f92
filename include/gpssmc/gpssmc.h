/* gpssmc: parallel Monte Carlo replications of GPSS World models.
 *
 * The library never prints or exits, and does not depend on the locale. A call that can fail returns a status
 * and appends its reasons to a gpssmc_diagnostics, which may be NULL. Calls may run in several threads at
 * once, and may share any handle that they take as const. Strings that are returned as const belong to their
 * handle. Each free function accepts NULL. */
#ifndef GPSSMC_H
#define GPSSMC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPSSMC_API __attribute__((visibility("default")))

/* Also the program's exit statuses. */
typedef enum {
    GPSSMC_OK = 0,
    GPSSMC_ERROR = 1,      /* in the model, a replication or a file */
    GPSSMC_USAGE = 2,      /* a wrong option, or options that do not go together */
    GPSSMC_UNEXPECTED = 3, /* an "expect" did not pass */
    GPSSMC_STOPPED = 4,    /* cancelled, or at the time limit or the cap; "resume" continues the result */
} gpssmc_status;

GPSSMC_API const char *gpssmc_version(void);

/* Frees text that a call returned through a char **. */
GPSSMC_API void gpssmc_free(char *text);

/* Diagnostics */

typedef struct gpssmc_diagnostics gpssmc_diagnostics;

typedef enum { GPSSMC_NOTE, GPSSMC_WARNING, GPSSMC_FAULT } gpssmc_severity;

typedef struct {
    gpssmc_severity severity;
    const char *path; /* NULL if no file is at fault */
    int line, column; /* from 1; 0 if unknown */
    const char *text; /* ready to print, place included; one or more lines, without the last line end */
} gpssmc_diagnostic;

GPSSMC_API gpssmc_diagnostics *gpssmc_diagnostics_new(void);
GPSSMC_API void gpssmc_diagnostics_free(gpssmc_diagnostics *diagnostics);

/* NULL past the last. */
GPSSMC_API const gpssmc_diagnostic *gpssmc_diagnostics_get(const gpssmc_diagnostics *diagnostics,
                                                           size_t index);

/* Options: those of the command line, by their long names and with the same values. */

typedef struct gpssmc_options gpssmc_options;

typedef enum {
    GPSSMC_FOR_RUN = 1,
    GPSSMC_FOR_REPORT = 2,
    GPSSMC_FOR_CHECK = 4,
    GPSSMC_FOR_SHOW = 8,
    GPSSMC_FOR_MERGE = 16,
} gpssmc_command;

typedef struct {
    const char *name;
    char letter;       /* 0 if it has no short form */
    const char *value; /* how help names the value; NULL for a switch */
    unsigned commands; /* the gpssmc_commands that use it */
    const char *topic; /* the heading that help lists it under */
    const char *help;
} gpssmc_option;

/* The option table; NULL past the last. */
GPSSMC_API const gpssmc_option *gpssmc_option_get(size_t index);

GPSSMC_API gpssmc_options *gpssmc_options_new(void);
GPSSMC_API void gpssmc_options_free(gpssmc_options *options);

/* A switch takes NULL, "yes" or "no". A repeatable option accumulates; any other is replaced. */
GPSSMC_API gpssmc_status gpssmc_options_set(gpssmc_options *options, const char *name, const char *value,
                                            gpssmc_diagnostics *diagnostics);

/* The value last given, or NULL. A switch that is on is "yes". */
GPSSMC_API const char *gpssmc_options_get(const gpssmc_options *options, const char *name);

/* Reads a study file and gives the path of its model. What gpssmc_options_set sets afterwards wins. */
GPSSMC_API gpssmc_status gpssmc_options_read_study(gpssmc_options *options, const char *path,
                                                   char **model_path, gpssmc_diagnostics *diagnostics);

/* Models. `options` may be NULL. A run whose options name other things to "set", "sweep" or "ratio" than
 * these translates the model again. */

typedef struct gpssmc_model gpssmc_model;

GPSSMC_API gpssmc_status gpssmc_model_from_file(const char *path, const gpssmc_options *options,
                                                gpssmc_model **model, gpssmc_diagnostics *diagnostics);

/* `text` is UTF-8. `name` stands for its path in messages and for INCLUDE. */
GPSSMC_API gpssmc_status gpssmc_model_from_text(const char *name, const char *text,
                                                const gpssmc_options *options, gpssmc_model **model,
                                                gpssmc_diagnostics *diagnostics);

GPSSMC_API void gpssmc_model_free(gpssmc_model *model);

/* Running */

typedef struct gpssmc_result gpssmc_result;

typedef struct {
    bool is_pilot;       /* finding the warm-up, before the study itself */
    uint64_t done;       /* replications, resumed ones included */
    uint64_t total;      /* planned, or under a stopping rule the present guess */
    double seconds_left; /* NaN until it can be told */
} gpssmc_progress;

typedef struct {
    /* Called on the caller's thread about 20 times a second. Returning false stops the study. */
    bool (*progress)(void *context, const gpssmc_progress *progress);
    void *context;
} gpssmc_monitor;

/* Runs a study in memory. `options` and `monitor` may be NULL. Whatever the status, *result is either NULL or
 * the replications that finished. */
GPSSMC_API gpssmc_status gpssmc_run(const gpssmc_model *model, const gpssmc_options *options,
                                    const gpssmc_monitor *monitor, gpssmc_result **result,
                                    gpssmc_diagnostics *diagnostics);

/* The same with a result file, as the "output", "force" and "resume" options direct, and checkpoints. */
GPSSMC_API gpssmc_status gpssmc_run_to_file(const gpssmc_model *model, const gpssmc_options *options,
                                            const gpssmc_monitor *monitor, gpssmc_result **result,
                                            gpssmc_diagnostics *diagnostics);

typedef struct {
    /* Receives one or more whole lines. Returning false stops the replication. */
    bool (*print)(void *context, const char *text);
    void *context;
} gpssmc_printer;

/* Runs the one replication that the "replication" option names, and prints its journal and GPSS World's
 * standard reports. Unlike a study, it lets the model write its data files. */
GPSSMC_API gpssmc_status gpssmc_report(const gpssmc_model *model, const gpssmc_options *options,
                                       const gpssmc_printer *printer, gpssmc_diagnostics *diagnostics);

/* Ranks. Under an MPI launcher, gpssmc_ranks_start makes gpssmc_run_to_file collective: every rank calls it
 * with the same model and options, and rank 0 gets the result. Without a launcher there is one rank, number
 * 0. All these calls come from one thread. */

GPSSMC_API gpssmc_status gpssmc_ranks_start(int *rank, gpssmc_diagnostics *diagnostics);

/* Collective: the status of the lowest rank that has a failure, whose errors rank 0 receives. */
GPSSMC_API gpssmc_status gpssmc_ranks_agree(gpssmc_status status, gpssmc_diagnostics *diagnostics);

GPSSMC_API void gpssmc_ranks_finish(void);

/* Results */

/* `options`, which may be NULL, can choose another "confidence", "metric", "simultaneous" or "expect".
 * Samples stay in the file until they are asked for. */
GPSSMC_API gpssmc_status gpssmc_result_load(const char *path, const gpssmc_options *options,
                                            gpssmc_result **result, gpssmc_diagnostics *diagnostics);

/* Joins all the shards of a study into the file that "output" names. */
GPSSMC_API gpssmc_status gpssmc_merge(const char *const *paths, size_t count, const gpssmc_options *options,
                                      gpssmc_result **result, gpssmc_diagnostics *diagnostics);

GPSSMC_API gpssmc_status gpssmc_result_save(const gpssmc_result *result, const char *path, bool overwrite,
                                            gpssmc_diagnostics *diagnostics);

GPSSMC_API void gpssmc_result_free(gpssmc_result *result);

/* The summary in a format that the "format" option accepts; NULL is a table. */
GPSSMC_API gpssmc_status gpssmc_result_format(const gpssmc_result *result, const char *format, char **text,
                                              gpssmc_diagnostics *diagnostics);

/* Appends, as warnings, the reasons why the figures may mislead: error stops, a warm-up that is too short, or
 * draws that failed their test. The table and JSON state them too. */
GPSSMC_API void gpssmc_result_cautions(const gpssmc_result *result, gpssmc_diagnostics *diagnostics);

/* Those that were run to their end, or to an error stop that "keep-going" passed over. */
GPSSMC_API uint64_t gpssmc_result_replications(const gpssmc_result *result);

/* Names such as "base" and "storage/utilisation/MACHINES"; NULL past the last. */
GPSSMC_API const char *gpssmc_result_scenario(const gpssmc_result *result, size_t index);
GPSSMC_API const char *gpssmc_result_metric(const gpssmc_result *result, size_t index);

/* The index of the scenario that "best" chose, or -1. */
GPSSMC_API int gpssmc_result_best(const gpssmc_result *result);

/* A number by its name in the result file: "estimate", "ci_low", "ci_high", "q95", ... NaN where it is
 * undefined, GPSSMC_USAGE where there is no such scenario, metric or field. A verdict is 0 for none, 1 for
 * pass, 2 for fail and 3 for inconclusive. */
GPSSMC_API gpssmc_status gpssmc_result_value(const gpssmc_result *result, size_t scenario, const char *metric,
                                             const char *field, double *value,
                                             gpssmc_diagnostics *diagnostics);

/* How many replications were kept singly. */
GPSSMC_API uint64_t gpssmc_result_sample_count(const gpssmc_result *result);

/* Fills `samples` with the first `count` of them; NaN where undefined. */
GPSSMC_API gpssmc_status gpssmc_result_samples(const gpssmc_result *result, size_t scenario,
                                               const char *metric, double *samples, size_t count,
                                               gpssmc_diagnostics *diagnostics);

#ifdef __cplusplus
}
#endif

#endif
