#include "result/messages.h"

#include "lang/diagnostics.h"

static void diagnostic_free(gpointer item) {
    gpssmc_diagnostic *diagnostic = item;
    g_free((char *)diagnostic->path);
    g_free((char *)diagnostic->text);
    g_free(diagnostic);
}

Messages *messages_new(void) {
    Messages *messages = g_new(Messages, 1);
    messages->items = g_ptr_array_new_with_free_func(diagnostic_free);
    return messages;
}

void messages_free(Messages *messages) {
    if (!messages) return;
    g_ptr_array_unref(messages->items);
    g_free(messages);
}

void messages_add(Messages *messages, gpssmc_diagnostic diagnostic) {
    if (!messages) return;
    diagnostic.path = g_strdup(diagnostic.path);
    diagnostic.text = g_strchomp(g_strdup(diagnostic.text));
    g_ptr_array_add(messages->items, g_memdup2(&diagnostic, sizeof diagnostic));
}

void messages_take_translation(Messages *messages, GPtrArray *diagnostics) {
    for (guint i = 0; i < diagnostics->len; i++) {
        const Diagnostic *found = diagnostics->pdata[i];
        g_autofree char *text = diagnostic_format(found);
        gpssmc_severity severity = found->severity == SEVERITY_ERROR ? GPSSMC_FAULT : GPSSMC_WARNING;
        messages_add(messages, (gpssmc_diagnostic){severity, found->path, found->line, found->column, text});
    }
    g_ptr_array_unref(diagnostics);
}

G_GNUC_PRINTF(3, 0)
static void add_formatted(Messages *messages, gpssmc_severity severity, const char *format,
                          va_list arguments) {
    static const char *const labels[] = {
        [GPSSMC_NOTE] = "", [GPSSMC_WARNING] = "warning: ", [GPSSMC_FAULT] = "error: "};
    g_autofree char *body = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_strconcat(labels[severity], body, NULL);
    messages_add(messages, (gpssmc_diagnostic){.severity = severity, .text = text});
}

#define ADD_FORMATTED(severity) \
    va_list arguments; \
    va_start(arguments, format); \
    add_formatted(messages, severity, format, arguments); \
    va_end(arguments)

void messages_note(Messages *messages, const char *format, ...) { ADD_FORMATTED(GPSSMC_NOTE); }
void messages_warn(Messages *messages, const char *format, ...) { ADD_FORMATTED(GPSSMC_WARNING); }

gpssmc_status messages_fail(Messages *messages, gpssmc_status status, const char *format, ...) {
    ADD_FORMATTED(GPSSMC_FAULT);
    return status;
}

gpssmc_status messages_take_error(Messages *messages, GError *error) {
    messages_fail(messages, GPSSMC_ERROR, "%s", error->message);
    g_error_free(error);
    return GPSSMC_ERROR;
}

bool refuse(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("gpssmc"), 0, format, arguments));
    va_end(arguments);
    return false;
}
