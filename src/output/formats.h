/* A summarised result as text. */
#pragma once

#include "result/messages.h"
#include "result/summary.h"

/* `format` is a word that --format accepts; NULL if it is not. */
char *result_format(const Result *result, const char *format, Messages *messages);

void table_append(GString *text, const Result *result);
void csv_append(GString *text, const Result *result);
void json_append(GString *text, const Result *result);
void html_append(GString *text, const Result *result, Messages *messages);

/* The parts of the table that the HTML page shows too. The caller frees each. A grid's first line has the
 * headings. A statistic's starts at column `first`, lists `most` entities and any that failed a check, and is
 * empty if none is chosen. */
char *study_subtitle(const Result *result);
char *entity_title(const Heading *heading);
GPtrArray *statistic_grid(const Result *result, int first, int most);
GPtrArray *checks_grid(const Summary *summary);

/* Programs get every metric, unless --metric chooses. */
static inline bool is_exported(const Result *result, int column) {
    return result->settings->metrics->len > 0 ? result->summary->chosen[column]
                                              : result->summary->metrics[column] != NULL;
}
