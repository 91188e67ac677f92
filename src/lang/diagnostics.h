/* Errors and warnings, each with its place in the source. */
#pragma once

#include <glib.h>

#include "model/outline.h"

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    Severity severity;
    char *path;       /* NULL if no file is at fault */
    int line, column; /* 0 if no line is at fault */
    char *message;
    char *hint;    /* a likely fix, or NULL */
    char *excerpt; /* the source line, or NULL */
} Diagnostic;

/* An array of Diagnostic pointers that frees its elements. */
GPtrArray *diagnostics_new(void);

/* Copies its arguments. `source` and `hint` may be NULL. */
void diagnostics_add(GPtrArray *diagnostics, Severity severity, const Source *source, Place place,
                     const char *message, const char *hint);

/* For adding many diagnostics in one walk through a text: where a later line starts, and a copy of that line
 * for Diagnostic.excerpt. Each gives NULL for NULL. */
const char *lines_after(const char *text, int count);
char *excerpt_of(const char *line);

/* "file:line:column: error: message", the line, and a caret with the hint. Free with g_free. */
char *diagnostic_format(const Diagnostic *diagnostic);
