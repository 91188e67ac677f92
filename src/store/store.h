/* The result file, which docs/result-file.md specifies. */
#pragma once

#include "result/summary.h"

enum { FORMAT_VERSION = 1 };

/* Creates or truncates `path`. Errors speak of `shown_path`. */
bool store_write(const char *path, const char *shown_path, const Result *result, const Summary *summary,
                 GError **error);

/* With no summary yet. The file stays open for its samples. */
Result *store_read(const char *path, GError **error);
