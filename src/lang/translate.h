/* Model text to a Model. */
#pragma once

#include <stdint.h>

#include "lang/diagnostics.h"

/* What a study adds to the model's text. All zero is a plain translation. */
typedef struct {
    /* Names for --set and --sweep: an EQU name, a storage, X$NAME or LABEL.A. The value of the i-th is
     * RunSettings.settings[i], so one model serves every scenario. */
    const char *const *settings;
    int setting_count;
    /* Each is NAME=A/B, and becomes the metric run/ratio/NAME. */
    const char *const *ratios;
    int ratio_count;
    /* Folders that INCLUDE may read beneath, besides the model's own and the current one. NULL-ended. */
    const char *const *readable_folders;
    /* The size of the study, for warnings that depend on it; 0 where not given. */
    uint64_t replications;
    int64_t start;
    double until;
    bool mends_negative_delays;
} TranslateRequest;

/* Appends every error and warning to `diagnostics`, and returns NULL if there was an error. */
Model *translate_file(const char *path, const TranslateRequest *request, GPtrArray *diagnostics);

/* The same for UTF-8 text. `path` names it in messages, and its folder is the model's folder. */
Model *translate_text(const char *path, const char *text, const TranslateRequest *request,
                      GPtrArray *diagnostics);

/* Why the setting at `index` cannot have this value, as a static string, or NULL if it can. */
const char *model_refuses_setting(const Model *model, int index, double value);

void model_free(Model *model);
