#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli.h"

enum { BAR_WIDTH = 24 };
/* A log gets its first line after 10 seconds, and then ever fewer. */
static const gint64 BAR_INTERVAL = 200000, FIRST_LOG_INTERVAL = 10000000, LAST_LOG_INTERVAL = 600000000;

static atomic_bool is_signalled;

static void on_signal(int number) {
    (void)number;
    is_signalled = true;
}

void catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    /* Under nohup a hang-up is to change nothing. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

static void erase_bar(Terminal *terminal) {
    if (terminal->has_bar) fputs("\r\033[K", stderr);
    terminal->has_bar = false;
}

void terminal_flush(Terminal *terminal) {
    erase_bar(terminal);
    for (const gpssmc_diagnostic *item;
         (item = gpssmc_diagnostics_get(terminal->diagnostics, terminal->shown)); terminal->shown++) {
        if (terminal->is_silent || (terminal->is_quiet && item->severity == GPSSMC_NOTE)) continue;
        fflush(stdout);
        fprintf(stderr, "%s%s\n", item->path || item->severity == GPSSMC_NOTE ? "" : "gpssmc: ", item->text);
    }
}

bool terminal_print(void *context, const char *text) {
    Terminal *terminal = context;
    erase_bar(terminal);
    if (!terminal->write_fault && fputs(text, stdout) == EOF) terminal->write_fault = errno;
    return !terminal->write_fault;
}

static void append_time_left(GString *line, double seconds) {
    if (isnan(seconds)) return;
    if (seconds < 100)
        g_string_append_printf(line, ", %.0f s left", ceil(seconds));
    else if (seconds < 6000)
        g_string_append_printf(line, ", %.0f min left", seconds / 60);
    else
        g_string_append_printf(line, ", %.1f h left", seconds / 3600);
}

static void show_progress(Terminal *terminal, const gpssmc_progress *progress, bool is_bar) {
    double share = progress->total ? (double)progress->done / (double)progress->total : 0;
    g_autoptr(GString) line = g_string_new(is_bar ? "\r[" : "");
    for (int i = 0; is_bar && i < BAR_WIDTH; i++)
        g_string_append_c(line, i + 1 <= share * BAR_WIDTH ? '#' : ' ');
    g_string_append_printf(line, "%s%s%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " (%d%%)",
                           is_bar ? "] " : "", progress->is_pilot ? "pilot: " : "", (guint64)progress->done,
                           (guint64)progress->total, (int)(100 * share));
    append_time_left(line, progress->seconds_left);
    fprintf(stderr, "%s%s", line->str, is_bar ? "\033[K" : "\n");
    terminal->has_bar = is_bar;
}

bool terminal_progress(void *context, const gpssmc_progress *progress) {
    Terminal *terminal = context;
    if (gpssmc_diagnostics_get(terminal->diagnostics, terminal->shown)) terminal_flush(terminal);
    gint64 now = g_get_monotonic_time();
    if (now >= terminal->next_progress && !terminal->is_quiet && !terminal->is_silent) {
        bool is_bar = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
        if (terminal->next_progress > 0) show_progress(terminal, progress, is_bar);
        terminal->progress_interval =
            is_bar ? BAR_INTERVAL
                   : CLAMP(2 * terminal->progress_interval, FIRST_LOG_INTERVAL, LAST_LOG_INTERVAL);
        terminal->next_progress = now + terminal->progress_interval;
    }
    return !is_signalled;
}

gpssmc_status terminal_close(Terminal *terminal, gpssmc_status status) {
    if (fflush(stdout) == EOF && !terminal->write_fault) terminal->write_fault = errno;
    terminal_flush(terminal);
    if (!terminal->write_fault && !ferror(stdout)) return status;
    fprintf(stderr, "gpssmc: error: cannot write to standard output: %s\n",
            g_strerror(terminal->write_fault ? terminal->write_fault : EIO));
    return GPSSMC_ERROR;
}
