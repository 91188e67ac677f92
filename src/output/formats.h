/* A summarised result as text. */
#pragma once

#include "result/summary.h"

/* `format` is a word that --format accepts. */
char *result_format(const Result *result, const char *format, GError **error);

void table_append(GString *text, const Result *result);
void csv_append(GString *text, const Result *result);
void json_append(GString *text, const Result *result);

/* Programs get every metric, unless --metric chooses. */
static inline bool is_exported(const Result *result, int column) {
    return result->settings->metrics->len > 0 ? result->summary->chosen[column]
                                              : result->summary->metrics[column] != NULL;
}
