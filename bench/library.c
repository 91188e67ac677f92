/* Times the C library against the command line: one long study, and a thousand tiny ones in a row.
 * usage: bench_library PROGRAM configs/workshop.gps */
#include <glib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpssmc/gpssmc.h"

/* The program starts afresh for each study, so a few tell as much as a thousand. */
enum { ROUNDS = 3, MOST_PROGRAM_STUDIES = 40 };

typedef struct {
    const char *title, *replications, *until, *threads;
    int studies;
} Job;

static const Job jobs[] = {
    {"1 study of 20,000 weeks, 1 thread", "20000", "2400", "1", 1},
    {"1,000 studies of 10 hours, 1 thread", "10", "60", "1", 1000},
    {"1,000 studies of 10 hours, 2 threads", "10", "60", "2", 1000},
    {"1,000 studies of 10 weeks, 1 thread", "10", "2400", "1", 1000},
};

static void require(bool has_worked, const char *what) {
    if (has_worked) return;
    fprintf(stderr, "bench_library: %s failed\n", what);
    exit(1);
}

/* Each study tries another value, as an optimiser would. */
static char *setting(int study) { return g_strdup_printf("Gap=%.3f", 4 + study / 1000.0); }

static double milliseconds_each(gint64 start, int studies) {
    return (double)(g_get_monotonic_time() - start) / 1e3 / studies;
}

static double time_library(const Job *job, const char *path) {
    gint64 start = g_get_monotonic_time();
    gpssmc_model *model = NULL;
    for (int study = 0; study < job->studies; study++) {
        g_autofree char *gap = setting(study);
        gpssmc_options *options = gpssmc_options_new();
        gpssmc_options_set(options, "replications", job->replications, NULL);
        gpssmc_options_set(options, "until", job->until, NULL);
        gpssmc_options_set(options, "threads", job->threads, NULL);
        gpssmc_options_set(options, "set", gap, NULL);
        require(model || gpssmc_model_from_file(path, options, &model, NULL) == GPSSMC_OK, "loading");
        gpssmc_result *result;
        double busy;
        require(gpssmc_run(model, options, NULL, &result, NULL) == GPSSMC_OK &&
                    gpssmc_result_value(result, 0, "storage/utilisation/Machines", "estimate", &busy, NULL) ==
                        GPSSMC_OK,
                "a study");
        gpssmc_result_free(result);
        gpssmc_options_free(options);
    }
    gpssmc_model_free(model);
    return milliseconds_each(start, job->studies);
}

static double time_program(const Job *job, const char *program, const char *path, const char *output) {
    gint64 start = g_get_monotonic_time();
    int studies = MIN(job->studies, MOST_PROGRAM_STUDIES);
    for (int study = 0; study < studies; study++) {
        g_autofree char *gap = setting(study);
        /* clang-format off */
        const char *words[] = {program, "run", path, "-n", job->replications, "--until", job->until,
                               "-j", job->threads, "--set", gap, "-o", output, "--force", NULL};
        /* clang-format on */
        int status;
        require(g_spawn_sync(NULL, (char **)words, NULL,
                             G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                             &status, NULL) &&
                    status == 0,
                program);
    }
    return milliseconds_each(start, studies);
}

int main(int count, char **words) {
    require(count == 3, "reading the arguments PROGRAM MODEL");
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    require(folder, "making a temporary folder");
    g_autofree char *output = g_build_filename(folder, "result.h5", NULL);
    printf("%-40s %10s %14s\n", "Milliseconds a study, best of three", "library", "command line");
    for (const Job *job = jobs; job < jobs + G_N_ELEMENTS(jobs); job++) {
        double library = INFINITY, program = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            library = fmin(library, time_library(job, words[2]));
            program = fmin(program, time_program(job, words[1], words[2], output));
        }
        printf("%-40s %10.2f %14.2f\n", job->title, library, program);
    }
    return g_remove(output) || g_rmdir(folder);
}
