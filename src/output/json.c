#include "output/formats.h"

static json_t *metric_json(const Result *result, int s, int c) {
    const Summary *summary = result->summary;
    json_t *figures = json_object();
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!summary_has_field(summary, result->settings, summary_statistic(summary, c), field)) continue;
        double value = *summary_figure(summary, field, s, c);
        json_object_set_new(figures, field_info[field].name,
                            field_info[field].where == WHERE_VERDICT ? json_string(verdict_name(value))
                                                                     : json_figure(value));
    }
    return figures;
}

static json_t *scenario_json(const Result *result, int s) {
    const Scenario *scenario = &result->summary->scenarios[s];
    json_t *metrics = json_object(), *values = json_object();
    for (int c = 0; c < result->summary->width; c++)
        if (is_exported(result, c))
            json_object_set_new(metrics, result->summary->metrics[c], metric_json(result, s, c));
    for (guint i = 0; i < result->settings->factors->len; i++)
        json_object_set_new(values, settings_factor(result->settings, i)->name,
                            json_real(settings_value(result->settings, scenario->point, i)));
    return json_pack("{ss so sI sI so}", "name", scenario->name, "settings", values, "replications",
                     (json_int_t)scenario->replications, "failed", (json_int_t)scenario->failed, "metrics",
                     metrics);
}

static json_t *checks_json(const Summary *summary) {
    json_t *checks = json_array();
    for (guint i = 0; i < summary->checks->len; i++) {
        const Check *check = &g_array_index(summary->checks, Check, i);
        json_array_append_new(
            checks,
            json_pack("{ss ss sf sf so so so ss}", "scenario", summary->scenarios[check->scenario].name,
                      "branch", check->branch, "expected", check->expected, "tolerance", check->tolerance,
                      "estimate", json_figure(check->estimate), "ci_low", json_figure(check->interval.low),
                      "ci_high", json_figure(check->interval.high), "verdict", verdict_name(check->verdict)));
    }
    return checks;
}

static int append_chunk(const char *chunk, size_t size, void *text) {
    g_string_append_len(text, chunk, (gssize)size);
    return 0;
}

void json_append(GString *text, const Result *result) {
    const Summary *summary = result->summary;
    const Settings *settings = result->settings;
    json_t *scenarios = json_array(), *remarks = json_array();
    for (int s = 0; s < summary->scenario_count; s++)
        json_array_append_new(scenarios, scenario_json(result, s));
    g_autoptr(GPtrArray) sentences = result_remarks(result);
    for (guint i = 0; i < sentences->len; i++) json_array_append_new(remarks, json_text(sentences->pdata[i]));
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)settings->run.seed),
                    *command = result_command(result);
    int best = result_best(result);
    g_autoptr(json_t) all = json_pack(
        "{so ss so ss sf sI sI sb sf so so so so}", "model", json_text(result->outline.sources[0].path),
        "model_sha256", result->outline.sha256, "command", json_text(command), "seed", seed, "confidence",
        settings->confidence, "replications", (json_int_t)summary->total.count, "failed",
        (json_int_t)summary->failed, "complete", result->is_complete, "warmup", result_warmup(result), "best",
        json_text(best < 0 ? NULL : summary->scenarios[best].name), "remarks", remarks, "expectations",
        checks_json(summary), "scenarios", scenarios);
    json_dump_callback(all, append_chunk, text, JSON_INDENT(2));
    g_string_append_c(text, '\n');
}
