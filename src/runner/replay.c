/* One replication, printed as it goes. */
#include "lang/data_files.h"
#include "runner/job.h"
#include "runner/runner.h"

typedef struct {
    Simulation *sim;
    Native *native;
    ReportWriter *writer;
    const gpssmc_printer *printer;
    bool is_wanted; /* until the printer says otherwise */
} Replay;

static void print(Replay *replay, const char *text) {
    if (replay->is_wanted) replay->is_wanted = replay->printer->print(replay->printer->context, text);
}

static void on_report(void *context, const Record *record) {
    Replay *replay = context;
    if (record->is_final && record->ordinal > 0) return;
    g_autoptr(GString) text = g_string_new(NULL);
    replay->writer(text, replay->sim, record->ordinal);
    print(replay, text->str);
}

static void on_journal(void *context, const char *line) {
    g_autofree char *text = g_strconcat(line, "\n", NULL);
    print(context, text);
}

static bool carry_on(void *context) {
    const Replay *replay = context;
    if (replay->native) simulation_use_engine(replay->sim, native_offer(replay->native, 0));
    return replay->is_wanted;
}

static gpssmc_status run_replay(Replay *replay, const Model *model, const Result *result,
                                Messages *messages) {
    const Settings *settings = result->settings;
    g_autofree double *values = g_new(double, settings->factors->len);
    g_autofree const char **folders = readable_folders(settings);
    RunSettings run = run_settings_at(settings, 0, values);
    FileService *files = data_files_new(model, folders, true);
    run.files = files;
    Observer observer = {replay, on_report, NULL, carry_on, on_journal, settings->trace};
    RunOutcome outcome = simulation_run(replay->sim, &run, settings->replication, &observer);
    if (outcome == RUN_STOPPED) {
        Failure failure = failure_from_stop(simulation_stop(replay->sim), settings->replication - 1);
        tell_failure(messages, result, &failure, false);
    }
    g_clear_pointer(&replay->sim, simulation_free);
    data_files_free(files);
    return outcome == RUN_STOPPED ? GPSSMC_ERROR : replay->is_wanted ? GPSSMC_OK : GPSSMC_STOPPED;
}

gpssmc_status replay(const Model *model, const Options *options, ReportWriter *writer,
                     const gpssmc_printer *printer, Messages *messages) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Result) result = result_new(options, model_outline(model), &error);
    if (!result) return messages_fail(messages, GPSSMC_USAGE, "%s", error->message);
    if (result->ledger->points > 1)
        return messages_fail(messages, GPSSMC_USAGE,
                             "a report is of one scenario; choose a point of the sweep with --set");
    gpssmc_status status = options_fit(model, result, messages);
    if (status != GPSSMC_OK) return status;
    g_autoptr(Native) native = NULL;
    if (!prepare_engine(model, result->settings->engine, 1, &native, &error))
        return messages_fail(messages, GPSSMC_ERROR, "%s", error->message);
    Replay state = {.sim = simulation_new(model),
                    .native = native,
                    .writer = writer,
                    .printer = printer,
                    .is_wanted = true};
    if (!state.sim) return messages_fail(messages, GPSSMC_ERROR, "there is not enough memory for the model");
    carry_on(&state);
    return run_replay(&state, model, result, messages);
}
