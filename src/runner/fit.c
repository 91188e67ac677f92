/* Whether options suit a model, and what a result then earns. */
#include <string.h>

#include "lang/translate.h"
#include "result/words.h"
#include "runner/job.h"
#include "runner/runner.h"

const char **readable_folders(const Settings *settings) {
    const char **folders = g_new0(const char *, settings->readable_folders->len + 1);
    for (guint i = 0; i < settings->readable_folders->len; i++)
        folders[i] = settings->readable_folders->pdata[i];
    return folders;
}

char *path_stem(const char *path) {
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot > name) *dot = '\0';
    return name;
}

gpssmc_status values_fit(const Model *model, const Settings *settings, Messages *messages) {
    for (guint i = 0; i < settings->factors->len; i++) {
        const Factor *factor = settings_factor(settings, i);
        for (guint j = 0; j < factor->values->len; j++) {
            double value = g_array_index(factor->values, double, j);
            const char *refusal = model_refuses_setting(model, (int)i, value);
            if (refusal)
                return messages_fail(messages, GPSSMC_USAGE, "--%s %s=%s: %s",
                                     factor->is_swept ? "sweep" : "set", factor->name, shortest(value).text,
                                     refusal);
        }
    }
    return GPSSMC_OK;
}

gpssmc_status options_fit(const Model *model, const Result *result, Messages *messages) {
    const Settings *settings = result->settings;
    const Outline *outline = &result->outline;
    const char *path = outline->sources[0].path;
    bool warms_up = settings->run.warmup > 0 || settings->is_warmup_auto;
    const char *ending = settings->run.start > 0 ? "--start" : settings->run.until > 0 ? "--until" : NULL;
    const char *single = ending                        ? ending
                         : warms_up                    ? "--warmup"
                         : settings->best != BEST_NONE ? "--best"
                                                       : NULL;
    if (!ending && outline->starts == 0 && !outline->conducts)
        return messages_fail(
            messages, GPSSMC_ERROR,
            "%s has no START, so nothing says when a run ends; give --start N for a termination "
            "count or --until T for a clock time",
            path);
    if (single && outline->conducts)
        return messages_fail(messages, GPSSMC_USAGE,
                             "%s needs a model with one run, and %s conducts an experiment", single, path);
    if (single && outline->reporting_starts > 1)
        return messages_fail(messages, GPSSMC_USAGE,
                             "%s needs a model with one reporting START, and %s has %d", single, path,
                             outline->reporting_starts);
    if (warms_up && outline->resets)
        return messages_fail(messages, GPSSMC_USAGE,
                             "--warmup would be a second warm-up: %s has its own RESET", path);
    g_autoptr(GError) error = NULL;
    if (!expectations_fit(result, &error)) return messages_fail(messages, GPSSMC_USAGE, "%s", error->message);
    return values_fit(model, settings, messages);
}

gpssmc_status checks_verdict(const Summary *summary, Messages *messages) {
    for (guint i = 0; i < summary->checks->len; i++) {
        const Check *check = &g_array_index(summary->checks, Check, i);
        if (check->verdict == VERDICT_PASS) continue;
        bool is_named = summary->scenario_count > 1;
        double step = check->tolerance / 10;
        return messages_fail(messages, GPSSMC_UNEXPECTED,
                             "--expect %s=%s %s%s%s: the fraction is %s to %s, and the tolerance is %s%s",
                             check->branch, shortest(check->expected).text,
                             check->verdict == VERDICT_FAIL ? "fails" : "is inconclusive",
                             is_named ? " in " : "", is_named ? summary->scenarios[check->scenario].name : "",
                             rounded(check->interval.low, step).text,
                             rounded(check->interval.high, step).text, rounded(check->tolerance, 0).text,
                             check->verdict == VERDICT_FAIL ? "" : "; more replications would settle it");
    }
    return GPSSMC_OK;
}

gpssmc_status metrics_fit(const Summary *summary, const Settings *settings, Messages *messages) {
    const char *pattern = summary_unmatched(summary, settings);
    if (!pattern) return GPSSMC_OK;
    return messages_fail(
        messages, GPSSMC_USAGE,
        "--metric %s matches nothing that this model measured; a metric is kind/statistic/ENTITY, "
        "and --metric '*' shows them all",
        pattern);
}

gpssmc_status result_verdict(const Result *result, Messages *messages) {
    if (result->failures->len > 0 && result->summary->failed > 0) {
        tell_failure(messages, result, &g_array_index(result->failures, Failure, 0), true);
        return GPSSMC_ERROR;
    }
    /* A shard has too little to be judged by. */
    if (result->settings->shards > 0) return GPSSMC_OK;
    if (metrics_fit(result->summary, result->settings, messages) != GPSSMC_OK) return GPSSMC_USAGE;
    return checks_verdict(result->summary, messages);
}

gpssmc_status result_review(Result *result, const Options *options, gpssmc_command command,
                            Messages *messages) {
    g_autoptr(Options) combined = options_copy(result->options);
    options_override(combined, options, command);
    if (result->settings->best != BEST_NONE && options_get(options, "confidence"))
        return messages_fail(messages, GPSSMC_USAGE,
                             "--confidence cannot change after --best has judged by it");
    /* The stopping rules judged other metrics, so they have nothing to say of these. */
    if (options_get(options, "metric")) {
        options_remove(combined, "precision");
        options_remove(combined, "best");
        options_remove(combined, "delta");
    }
    g_autoptr(GError) error = NULL;
    if (!result_set_options(result, combined, &error) || !expectations_fit(result, &error))
        return messages_fail(messages, GPSSMC_USAGE, "%s", error->message);
    return result_summarise(result, &error) ? GPSSMC_OK
                                            : messages_fail(messages, GPSSMC_ERROR, "%s", error->message);
}
