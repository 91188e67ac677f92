/* Reading, saving and joining results. */
#include <string.h>

#include "output/formats.h"
#include "result/words.h"
#include "runner/runner.h"
#include "store/target.h"

gpssmc_status gpssmc_result_load(const char *path, const gpssmc_options *options, gpssmc_result **result,
                                 gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    GError *error = NULL;
    g_autoptr(Result) loaded = store_read(path, &error);
    *result = NULL;
    if (!loaded) return messages_take_error(diagnostics, error);
    gpssmc_status status = result_review(loaded, options, GPSSMC_FOR_SHOW, diagnostics);
    if (status == GPSSMC_OK && options_get(options, "metric"))
        status = metrics_fit(loaded->summary, loaded->settings, diagnostics);
    if (status != GPSSMC_OK) return status;
    *result = g_steal_pointer(&loaded);
    return options_get(options, "expect") ? checks_verdict((*result)->summary, diagnostics) : GPSSMC_OK;
}

gpssmc_status gpssmc_merge(const char *const *paths, size_t count, const gpssmc_options *options,
                           gpssmc_result **result, gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    return merge_shards(paths, count, options, result, diagnostics);
}

gpssmc_status gpssmc_result_save(const gpssmc_result *result, const char *path, bool overwrite,
                                 gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    GError *error = NULL;
    g_autoptr(Target) target = target_claim(path, overwrite ? TARGET_REPLACE : TARGET_NEW, &error);
    if (!target || !target_publish(target, result, result->summary, &error))
        return messages_take_error(diagnostics, error);
    if (strcmp(target_path(target), path) == 0) return GPSSMC_OK;
    return messages_fail(diagnostics, GPSSMC_ERROR, "%s was taken meanwhile, so the result is in %s", path,
                         target_path(target));
}

void gpssmc_result_free(gpssmc_result *result) { result_free(result); }

gpssmc_status gpssmc_result_format(const gpssmc_result *result, const char *format, char **text,
                                   gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    *text = result_format(result, format ? format : "table", diagnostics);
    return *text ? GPSSMC_OK : GPSSMC_USAGE;
}

void gpssmc_result_cautions(const gpssmc_result *result, gpssmc_diagnostics *diagnostics) {
    g_auto(PlainLocale) locale = plain_locale();
    g_autoptr(GPtrArray) cautions = result_cautions(result);
    for (guint i = 0; i < cautions->len; i++)
        messages_warn(diagnostics, "%s", (const char *)cautions->pdata[i]);
}

uint64_t gpssmc_result_replications(const gpssmc_result *result) { return result_replications(result); }
uint64_t gpssmc_result_sample_count(const gpssmc_result *result) { return result->summary->kept; }
int gpssmc_result_best(const gpssmc_result *result) { return result_best(result); }

const char *gpssmc_result_scenario(const gpssmc_result *result, size_t index) {
    return index < (size_t)result->summary->scenario_count ? result->summary->scenarios[index].name : NULL;
}

const char *gpssmc_result_metric(const gpssmc_result *result, size_t index) {
    for (int c = 0; c < result->summary->width; c++)
        if (result->summary->metrics[c] && index-- == 0) return result->summary->metrics[c];
    return NULL;
}

static int find_column(const Result *result, size_t scenario, const char *metric, Messages *messages) {
    int column = summary_find(result->summary, metric);
    if (column == NO_COLUMN)
        messages_fail(messages, GPSSMC_USAGE, "the result has no metric %s", metric);
    else if (gpssmc_result_scenario(result, scenario))
        return column;
    else
        messages_fail(messages, GPSSMC_USAGE, "the result has no scenario with index %zu", scenario);
    return NO_COLUMN;
}

gpssmc_status gpssmc_result_value(const gpssmc_result *result, size_t scenario, const char *metric,
                                  const char *field, double *value, gpssmc_diagnostics *diagnostics) {
    const Summary *summary = result->summary;
    int column = find_column(result, scenario, metric, diagnostics);
    if (column == NO_COLUMN) return GPSSMC_USAGE;
    for (Field each = 0; each < FIELD_COUNT; each++) {
        if (strcmp(field_info[each].name, field) != 0 ||
            !summary_has_field(summary, result->settings, summary_statistic(summary, column), each))
            continue;
        *value = *summary_figure(summary, each, (int)scenario, column);
        return GPSSMC_OK;
    }
    return messages_fail(diagnostics, GPSSMC_USAGE, "%s has no field %s in this result", metric, field);
}

gpssmc_status gpssmc_result_samples(const gpssmc_result *result, size_t scenario, const char *metric,
                                    double *samples, size_t count, gpssmc_diagnostics *diagnostics) {
    const Summary *summary = result->summary;
    int column = find_column(result, scenario, metric, diagnostics);
    if (column == NO_COLUMN) return GPSSMC_USAGE;
    if (count > summary->kept)
        return messages_fail(diagnostics, GPSSMC_USAGE, "the result has only %s samples",
                             grouped(summary->kept).text);
    size_t length = panel_length(summary->catalog, summary->scenario_count);
    for (size_t done = 0; done < count; done += length) {
        g_auto(Panel) panel = panel_new(summary->catalog, summary->scenario_count,
                                        summary->total.first + done, MIN(length, count - done));
        GError *error = NULL;
        if (!samples_read(result->samples, &panel, &error)) return messages_take_error(diagnostics, error);
        for (size_t r = 0; r < panel.count; r++)
            samples[done + r] =
                panel.values[panel_index(&panel, summary->scenarios[scenario].slot, r, column)];
    }
    return GPSSMC_OK;
}
