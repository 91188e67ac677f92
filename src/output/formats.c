#include "output/formats.h"

/* In the order of the words in the option's row. */
enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_HTML };

char *result_format(const Result *result, const char *format, Messages *messages) {
    g_autoptr(GError) error = NULL;
    int index = 0;
    if (!read_choice(format, option_find("format")->about.value, &index, &error)) {
        messages_fail(messages, GPSSMC_USAGE, "%s", error->message);
        return NULL;
    }
    GString *text = g_string_new(NULL);
    switch (index) {
    case FORMAT_TABLE: table_append(text, result); break;
    case FORMAT_CSV: csv_append(text, result); break;
    case FORMAT_JSON: json_append(text, result); break;
    default: html_append(text, result, messages);
    }
    return g_string_free(text, FALSE);
}
