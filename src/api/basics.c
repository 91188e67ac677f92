/* Diagnostics, options and ranks. */
#include "result/messages.h"
#include "result/options.h"
#include "result/words.h"
#include "runner/ranks.h"

const char *gpssmc_version(void) { return GPSSMC_VERSION; }
void gpssmc_free(char *text) { g_free(text); }

gpssmc_diagnostics *gpssmc_diagnostics_new(void) { return messages_new(); }
void gpssmc_diagnostics_free(gpssmc_diagnostics *diagnostics) { messages_free(diagnostics); }

const gpssmc_diagnostic *gpssmc_diagnostics_get(const gpssmc_diagnostics *diagnostics, size_t index) {
    return diagnostics && index < diagnostics->items->len ? diagnostics->items->pdata[index] : NULL;
}

const gpssmc_option *gpssmc_option_get(size_t index) {
    return option_row(index) ? &option_row(index)->about : NULL;
}

gpssmc_options *gpssmc_options_new(void) { return options_new(); }
void gpssmc_options_free(gpssmc_options *options) { options_free(options); }

gpssmc_status gpssmc_options_set(gpssmc_options *options, const char *name, const char *value,
                                 gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    g_autoptr(GError) error = NULL;
    return options_set(options, name, value, &error)
               ? GPSSMC_OK
               : messages_fail(diagnostics, GPSSMC_USAGE, "%s", error->message);
}

const char *gpssmc_options_get(const gpssmc_options *options, const char *name) {
    return options_get(options, name);
}

gpssmc_status gpssmc_options_read_study(gpssmc_options *options, const char *path, char **model_path,
                                        gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    *model_path = options_read_study(options, path, diagnostics);
    return *model_path ? GPSSMC_OK : g_file_test(path, G_FILE_TEST_IS_REGULAR) ? GPSSMC_USAGE : GPSSMC_ERROR;
}

gpssmc_status gpssmc_ranks_start(int *rank, gpssmc_diagnostics *diagnostics) {
    GError *error = NULL;
    bool is_started = ranks_start(&error);
    *rank = ranks_own();
    return is_started ? GPSSMC_OK : messages_take_error(diagnostics, error);
}

gpssmc_status gpssmc_ranks_agree(gpssmc_status status, gpssmc_diagnostics *diagnostics) {
    return ranks_agree(status, diagnostics);
}

void gpssmc_ranks_finish(void) { ranks_finish(); }
