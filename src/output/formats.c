#include "output/formats.h"

char *result_format(const Result *result, const char *format, GError **error) {
    /* In the order of the words in the option's row. */
    static void (*const appenders[])(GString *, const Result *) = {table_append, csv_append, json_append};
    int index = 0;
    if (!read_choice(format, option_find("format")->about.value, &index, error)) return NULL;
    GString *text = g_string_new(NULL);
    appenders[index](text, result);
    return g_string_free(text, FALSE);
}
