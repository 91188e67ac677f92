/* The program. It uses the library through its public header alone. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "gpssmc/gpssmc.h"

/* Standard output, and standard error with its progress bar. */
typedef struct {
    gpssmc_diagnostics *diagnostics;
    size_t shown;   /* of the diagnostics */
    bool is_quiet;  /* shows no notes and no progress */
    bool is_silent; /* shows nothing, on ranks other than 0 */
    bool has_bar;   /* on the terminal's last line */
    gint64 next_progress, progress_interval;
    int write_fault; /* errno, once standard output has failed */
} Terminal;

/* Shows the diagnostics that are new. */
void terminal_flush(Terminal *terminal);

/* Both have the form that the library calls back. */
bool terminal_print(void *terminal, const char *text);
bool terminal_progress(void *terminal, const gpssmc_progress *progress);

/* From here on SIGHUP, SIGINT, SIGTERM and SIGUSR1 make terminal_progress stop the study. */
void catch_stop_signals(void);

/* Returns `status`, or an error if any output was lost. */
gpssmc_status terminal_close(Terminal *terminal, gpssmc_status status);

typedef struct {
    Terminal terminal;
    gpssmc_options *options;
    char **operands;
    int operand_count;
    const char *model_path; /* the first operand, or the model of that study file */
} Invocation;

typedef struct {
    const char *name, *operands, *purpose;
    gpssmc_command kind;
    gpssmc_status (*perform)(Invocation *invocation);
} Command;

/* Ends with a row of zeros. */
extern const Command commands[];

/* Each is made from the tables of commands and options. `command` may be NULL, for the overview. */
void help_append(GString *text, const Command *command);
void man_page_append(GString *text);
void completion_append(GString *text);
