#include "lang/diagnostics.h"

#include <stdbool.h>

/* Of a longer line, only this many characters around the column are shown. */
enum { EXCERPT_WIDTH = 160 };
/* Each diagnostic keeps a copy of its line, unless that has more bytes than this. */
enum { LONGEST_EXCERPT = 10000 };

static void diagnostic_free(void *data) {
    Diagnostic *diagnostic = data;
    g_free(diagnostic->path);
    g_free(diagnostic->message);
    g_free(diagnostic->hint);
    g_free(diagnostic->excerpt);
    g_free(diagnostic);
}

GPtrArray *diagnostics_new(void) { return g_ptr_array_new_with_free_func(diagnostic_free); }

const char *lines_after(const char *text, int count) {
    for (; text && count > 0; count--) {
        text = strchr(text, '\n');
        if (text) text++;
    }
    return text;
}

char *excerpt_of(const char *line) {
    size_t most = line ? strnlen(line, LONGEST_EXCERPT) : 0;
    const char *end = line ? memchr(line, '\n', most) : NULL;
    return end || most < LONGEST_EXCERPT ? g_strndup(line, end ? (size_t)(end - line) : most) : NULL;
}

void diagnostics_add(GPtrArray *diagnostics, Severity severity, const Source *source, Place place,
                     const char *message, const char *hint) {
    Diagnostic *diagnostic = g_new(Diagnostic, 1);
    *diagnostic = (Diagnostic){
        .severity = severity,
        .path = source ? g_strdup(source->path) : NULL,
        .line = place.line,
        .column = place.column,
        .message = g_strdup(message),
        .hint = g_strdup(hint),
        .excerpt = source && place.line ? excerpt_of(lines_after(source->text, place.line - 1)) : NULL};
    g_ptr_array_add(diagnostics, diagnostic);
}

/* The caret's line repeats the tabs, so that it lines up at any tab width. */
static void append_excerpt(GString *text, const char *line, int column) {
    bool is_long = g_utf8_strlen(line, -1) > EXCERPT_WIDTH;
    int first = is_long ? MAX(1, column - EXCERPT_WIDTH / 2) : 1;
    g_autoptr(GString) margin = g_string_new("\n  ");
    g_string_append(text, margin->str);
    for (int at = 1; *line && at < first + EXCERPT_WIDTH; at++, line = g_utf8_next_char(line)) {
        gunichar character = g_utf8_get_char(line);
        if (at < first) continue;
        /* A model may come from anyone, and must not steer the terminal. */
        g_string_append_unichar(text, character != '\t' && g_unichar_iscntrl(character) ? 0xFFFD : character);
        if (at >= column || g_unichar_iszerowidth(character)) continue;
        g_string_append(margin, character == '\t' ? "\t" : g_unichar_iswide(character) ? "  " : " ");
    }
    g_string_append_printf(text, "%s^", margin->str);
}

char *diagnostic_format(const Diagnostic *diagnostic) {
    GString *text = g_string_new(diagnostic->path);
    if (diagnostic->path && diagnostic->line)
        g_string_append_printf(text, ":%d:%d", diagnostic->line, MAX(diagnostic->column, 1));
    g_string_append_printf(text, "%s%s: %s", diagnostic->path ? ": " : "",
                           diagnostic->severity == SEVERITY_ERROR ? "error" : "warning", diagnostic->message);
    if (diagnostic->excerpt) append_excerpt(text, diagnostic->excerpt, diagnostic->column);
    if (diagnostic->hint)
        g_string_append_printf(text, "%s %s", diagnostic->excerpt ? "" : ";", diagnostic->hint);
    return g_string_free(text, FALSE);
}
