/* One line for each scenario and metric, as in RFC 4180 but for the line ends. */
#include <math.h>
#include <string.h>

#include "output/formats.h"
#include "result/words.h"

/* An apostrophe keeps a spreadsheet from taking a name for a formula. */
static void append_text(GString *text, const char *cell) {
    g_autoptr(GString) safe = g_string_new(*cell && strchr("=+-@\t\r", *cell) ? "'" : "");
    g_string_append(safe, cell);
    bool needs_quotes = strpbrk(safe->str, ",\"\r\n");
    g_string_replace(safe, "\"", "\"\"", 0);
    g_string_append_printf(text, needs_quotes ? "\"%s\"" : "%s", safe->str);
}

static void append_line(GString *text, const Result *result, const bool *fields, int s, int c) {
    const Summary *summary = result->summary;
    append_text(text, summary->scenarios[s].name);
    g_string_append_c(text, ',');
    append_text(text, summary->metrics[c]);
    g_string_append_printf(text, ",%.0f,%.0f", summary->scenarios[s].replications,
                           summary->scenarios[s].failed);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!fields[field]) continue;
        double value = *summary_figure(summary, field, s, c);
        g_string_append_c(text, ',');
        if (isnan(value) ||
            !summary_has_field(summary, result->settings, summary_statistic(summary, c), field))
            continue;
        g_string_append(text, field_info[field].where == WHERE_VERDICT ? verdict_name(value)
                                                                       : shortest(value).text);
    }
    g_string_append_c(text, '\n');
}

void csv_append(GString *text, const Result *result) {
    bool fields[FIELD_COUNT];
    g_string_append(text, "scenario,metric,replications,failed");
    for (Field field = 0; field < FIELD_COUNT; field++) {
        /* A routing frequency has every field that the study has. */
        fields[field] = summary_has_field(result->summary, result->settings, STAT_ROUTING_FREQUENCY, field);
        if (fields[field]) g_string_append_printf(text, ",%s", field_info[field].name);
    }
    g_string_append_c(text, '\n');
    for (int s = 0; s < result->summary->scenario_count; s++)
        for (int c = 0; c < result->summary->width; c++)
            if (is_exported(result, c)) append_line(text, result, fields, s, c);
}
