/* What the library has to tell its caller, who decides what to print. */
#pragma once

#include <glib.h>

#include "gpssmc/gpssmc.h"

/* The public gpssmc_diagnostics. Every function here accepts NULL, and then keeps nothing. */
typedef struct gpssmc_diagnostics {
    GPtrArray *items; /* of gpssmc_diagnostic */
} Messages;

Messages *messages_new(void);
void messages_free(Messages *messages);

/* Copies the diagnostic. */
void messages_add(Messages *messages, gpssmc_diagnostic diagnostic);

/* Moves the translator's Diagnostics in, and frees the array. */
void messages_take_translation(Messages *messages, GPtrArray *diagnostics);

void messages_note(Messages *messages, const char *format, ...) G_GNUC_PRINTF(2, 3);
void messages_warn(Messages *messages, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds an error and returns `status`. */
gpssmc_status messages_fail(Messages *messages, gpssmc_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Adds and frees a GLib error, and returns GPSSMC_ERROR. */
gpssmc_status messages_take_error(Messages *messages, GError *error);

/* Sets `error` and returns false. */
bool refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
