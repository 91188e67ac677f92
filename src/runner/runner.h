/* What the API asks of the runner. */
#pragma once

#include "result/messages.h"
#include "result/summary.h"

/* As gpssmc_run, or with `has_file` gpssmc_run_to_file. `model` was translated for these options. */
gpssmc_status run_study(const Model *model, const Options *options, const gpssmc_monitor *monitor,
                        bool has_file, Result **result, Messages *messages);

typedef void ReportWriter(GString *text, Simulation *sim, int ordinal);

/* As gpssmc_report. */
gpssmc_status replay(const Model *model, const Options *options, ReportWriter *writer,
                     const gpssmc_printer *printer, Messages *messages);

gpssmc_status merge_shards(const char *const *paths, size_t count, const Options *options, Result **result,
                           Messages *messages);

/* Puts the options that `command` uses over the stored ones, and summarises. */
gpssmc_status result_review(Result *result, const Options *options, gpssmc_command command,
                            Messages *messages);

/* Refuses a --set or --sweep value that the model cannot take. */
gpssmc_status values_fit(const Model *model, const Settings *settings, Messages *messages);

/* That, and options that have no one meaning for this model. */
gpssmc_status options_fit(const Model *model, const Result *result, Messages *messages);

/* Refuses a --metric that matches nothing. */
gpssmc_status metrics_fit(const Summary *summary, const Settings *settings, Messages *messages);

/* Names the first --expect that did not pass. */
gpssmc_status checks_verdict(const Summary *summary, Messages *messages);

/* The status that a summarised result earns by its error stops, --metric and --expect, with the reasons. */
gpssmc_status result_verdict(const Result *result, Messages *messages);

/* The folders of --allow-read, NULL-ended. Free only the array, with g_free. */
const char **readable_folders(const Settings *settings);

/* The file name of a path without its extension. Free with g_free. */
char *path_stem(const char *path);
