#include "runner/job.h"

#include "lang/data_files.h"
#include "lang/diagnostics.h"
#include "result/words.h"

static const double PROGRESS_SECONDS = 0.05;
/* Other ranks wait for an answer, so their mail is read often. */
static const double MAIL_SECONDS = 0.0005, ALONE_SECONDS = 0.02;

void job_pulse(Job *job) {
    double now = seconds_now(), limit = job->result->settings->time_limit;
    if (limit > 0 && now - job->started >= limit) job->is_stopping = true;
    if (now < job->next_progress) return;
    job->next_progress = now + PROGRESS_SECONDS;
    const gpssmc_monitor *monitor = job->monitor;
    if (monitor && monitor->progress && !monitor->progress(monitor->context, &job->progress))
        job->is_stopping = true;
}

bool job_fail(Job *job, gpssmc_status status, GError *error) {
    messages_take_error(job->messages, error);
    if (job->status == GPSSMC_OK) job->status = status;
    return false;
}

bool job_note_inputs(Job *job, GHashTable *more) {
    g_autoptr(GHashTable) own = inputs_new();
    if (!more) data_files_list(job->files, own);
    const char *changed = inputs_absorb(job->result->inputs, more ? more : own);
    GError *error = NULL;
    if (changed)
        refuse(&error, "the input file %s is not the one that other replications of this study read",
               changed);
    return !changed || job_fail(job, GPSSMC_ERROR, error);
}

Crew job_crew(const Job *job, Pass pass) {
    return (Crew){.model = job->model,
                  .settings = job->result->settings,
                  .files = job->files,
                  .native = job->native,
                  .threads = job->threads,
                  .dropped = job->result->dropped,
                  .pass = pass,
                  .pulse = job->ranks > 1 ? MAIL_SECONDS : ALONE_SECONDS};
}

void tell_failure(Messages *messages, const Result *result, const Failure *failure, bool replays) {
    uint64_t points = (uint64_t)result->ledger->points;
    const Source *source =
        &result->outline.sources[CLAMP(failure->file, 0, result->outline.source_count - 1)];
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    diagnostics_add(diagnostics, SEVERITY_ERROR, source,
                    (Place){failure->file, failure->line, failure->column}, failure->reason, NULL);
    g_autofree char *place = g_strchomp(diagnostic_format(diagnostics->pdata[0]));
    g_autofree char *point = settings_point_name(result->settings, (int)(failure->task % points));
    g_autoptr(GString) text = g_string_new(place);
    g_string_append_printf(text, "\nin replication %" G_GUINT64_FORMAT "%s%s",
                           (guint64)(failure->task / points + 1), *point ? " of " : "", point);
    if (failure->transaction)
        g_string_append_printf(text, ", transaction %" G_GINT64_FORMAT, (gint64)failure->transaction);
    g_string_append_printf(text, ", at clock %.10g", failure->clock);
    g_autofree char *command = result_replay_command(result, failure->task);
    if (replays) g_string_append_printf(text, "; replay it with:\n  %s", command);
    messages_add(messages,
                 (gpssmc_diagnostic){GPSSMC_FAULT, source->path, failure->line, failure->column, text->str});
}
