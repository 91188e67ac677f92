/* Loading and running models. */
#include <string.h>

#include "lang/translate.h"
#include "output/standard_report.h"
#include "result/words.h"
#include "runner/ranks.h"
#include "runner/runner.h"

struct gpssmc_model {
    char *path;
    char *text;  /* NULL if it came from the file */
    char *terms; /* the names and ratios that it was translated for */
    Model *translated;
};

static char *terms_of(const Settings *settings) {
    GString *terms = g_string_new(NULL);
    for (guint i = 0; i < settings->factors->len; i++)
        append_shell_word(terms, settings_factor(settings, i)->name);
    for (guint i = 0; i < settings->ratios->len; i++) append_shell_word(terms, settings->ratios->pdata[i]);
    return g_string_free(terms, FALSE);
}

static Model *translate(const char *path, const char *text, const Settings *settings, Messages *messages) {
    g_autofree const char **names = g_new(const char *, settings->factors->len),
                          **folders = readable_folders(settings);
    for (guint i = 0; i < settings->factors->len; i++) names[i] = settings_factor(settings, i)->name;
    TranslateRequest request = {.settings = names,
                                .setting_count = (int)settings->factors->len,
                                .ratios = (const char *const *)settings->ratios->pdata,
                                .ratio_count = (int)settings->ratios->len,
                                .readable_folders = folders,
                                .replications = settings->replications,
                                .start = settings->run.start,
                                .until = settings->run.until,
                                .mends_negative_delays = settings->run.negative_delay != NEGATIVE_DELAY_STOP};
    GPtrArray *diagnostics = diagnostics_new();
    Model *model = text ? translate_text(path, text, &request, diagnostics)
                        : translate_file(path, &request, diagnostics);
    messages_take_translation(messages, diagnostics);
    return model;
}

static gpssmc_status load(const char *path, const char *text, const Options *options, gpssmc_model **model,
                          Messages *messages) {
    g_auto(PlainLocale) locale = plain_locale();
    g_autoptr(GError) error = NULL;
    g_autoptr(Settings) settings = options_settings(options, &error);
    *model = NULL;
    if (!settings) return messages_fail(messages, GPSSMC_USAGE, "%s", error->message);
    Model *translated = translate(path, text, settings, messages);
    if (!translated) return GPSSMC_ERROR;
    if (values_fit(translated, settings, messages) != GPSSMC_OK) {
        model_free(translated);
        return GPSSMC_USAGE;
    }
    *model = g_new(gpssmc_model, 1);
    **model = (gpssmc_model){g_strdup(path), g_strdup(text), terms_of(settings), translated};
    return GPSSMC_OK;
}

gpssmc_status gpssmc_model_from_file(const char *path, const gpssmc_options *options, gpssmc_model **model,
                                     gpssmc_diagnostics *diagnostics) {
    return load(path, NULL, options, model, diagnostics);
}

gpssmc_status gpssmc_model_from_text(const char *name, const char *text, const gpssmc_options *options,
                                     gpssmc_model **model, gpssmc_diagnostics *diagnostics) {
    *model = NULL;
    if (!g_utf8_validate(text, -1, NULL))
        return messages_fail(diagnostics, GPSSMC_ERROR, "%s is not UTF-8 text", name);
    return load(name, text, options, model, diagnostics);
}

void gpssmc_model_free(gpssmc_model *model) {
    if (!model) return;
    model_free(model->translated);
    g_free(model->path);
    g_free(model->text);
    g_free(model->terms);
    g_free(model);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpssmc_model, gpssmc_model_free)

/* Sets *again to a new translation if the model's own does not serve these options. */
static gpssmc_status adapt(const gpssmc_model *model, const Options *options, gpssmc_model **again,
                           Messages *messages) {
    g_autoptr(Settings) settings = options_settings(options, NULL);
    g_autofree char *terms = settings ? terms_of(settings) : NULL;
    return terms && strcmp(terms, model->terms) == 0
               ? GPSSMC_OK
               : load(model->path, model->text, options, again, messages);
}

static gpssmc_status run(const gpssmc_model *model, const Options *options, const gpssmc_monitor *monitor,
                         bool has_file, Result **result, Messages *messages) {
    g_auto(PlainLocale) locale = plain_locale();
    g_autoptr(gpssmc_model) again = NULL;
    g_autoptr(Options) own = options_new();
    options_override(own, options, GPSSMC_FOR_RUN);
    *result = NULL;
    gpssmc_status status = adapt(model, own, &again, messages);
    if (has_file) status = ranks_agree(status, messages);
    return status == GPSSMC_OK
               ? run_study((again ? again : model)->translated, own, monitor, has_file, result, messages)
               : status;
}

gpssmc_status gpssmc_run(const gpssmc_model *model, const gpssmc_options *options,
                         const gpssmc_monitor *monitor, gpssmc_result **result,
                         gpssmc_diagnostics *diagnostics) {
    return run(model, options, monitor, false, result, diagnostics);
}

gpssmc_status gpssmc_run_to_file(const gpssmc_model *model, const gpssmc_options *options,
                                 const gpssmc_monitor *monitor, gpssmc_result **result,
                                 gpssmc_diagnostics *diagnostics) {
    return run(model, options, monitor, true, result, diagnostics);
}

gpssmc_status gpssmc_report(const gpssmc_model *model, const gpssmc_options *options,
                            const gpssmc_printer *printer, gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    g_autoptr(gpssmc_model) again = NULL;
    g_autoptr(Options) own = options_new();
    /* Of a whole study's options this keeps the sweep, so that a point is never chosen silently. */
    options_override(own, options, GPSSMC_FOR_REPORT | GPSSMC_FOR_CHECK);
    gpssmc_status status = adapt(model, own, &again, diagnostics);
    return status == GPSSMC_OK ? replay((again ? again : model)->translated, own, standard_report_append,
                                        printer, diagnostics)
                               : status;
}
