#include "runner/crew.h"

#include <math.h>
#include <omp.h>
#include <string.h>

#include "result/messages.h"
#include "result/words.h"
#include "runner/recorder.h"

/* A piece that has taken this long gives its other tasks back, for idle threads to take. */
static const double OVERDUE_SECONDS = 0.05;
/* On a busy machine a team takes milliseconds to start and end, so the caller first tries alone. */
static const double SOLO_SECONDS = 0.002;

typedef struct {
    const Crew *crew;
    Board *board;
    Attend *attend; /* NULL but for the calling thread */
    void *context;
    Simulation *sim;
    GHashTable *warned; /* the kinds of warning that it has passed on */
    Parcel *parcel;
    Recorder recorder;
    RunSettings run;
    double *values;
    Range rest; /* of the piece, from the task being run */
    double started, next_attendance, pauses_at;
} Worker;

RunSettings run_settings_at(const Settings *settings, int point, double *values) {
    RunSettings run = settings->run;
    for (guint i = 0; i < settings->factors->len; i++) values[i] = settings_value(settings, point, i);
    run.settings = values;
    run.limits.depth = (int)settings->max_depth;
    return run;
}

bool prepare_engine(const Model *model, int choice, int threads, Native **native, GError **error) {
    *native = choice == ENGINE_INTERPRETER ? NULL : native_new(model, threads);
    g_autofree char *fault = NULL;
    return choice != ENGINE_NATIVE || native_require(*native, &fault) ||
           refuse(error, "--engine native: %s", fault);
}

Failure failure_from_stop(const Stop *stop, uint64_t task) {
    Failure failure = {
        task, stop->place.file, stop->place.line, stop->place.column, stop->transaction, stop->clock, ""};
    g_strlcpy(failure.reason, stop->reason, sizeof failure.reason);
    return failure;
}

static void call_attend(Worker *worker, bool is_free) {
    worker->attend(worker->context, is_free);
    worker->next_attendance = seconds_now() + worker->crew->pulse;
}

static void follow_engine(Worker *worker) {
    Native *native = worker->crew->native;
    if (native) simulation_use_engine(worker->sim, native_offer(native, worker->board->share_done));
}

static bool carry_on(void *context) {
    Worker *worker = context;
    Board *board = worker->board;
    double now = seconds_now();
    if (now - worker->started > OVERDUE_SECONDS && worker->rest.to > worker->rest.from + 1) {
        board_offer(board, (Range){worker->rest.from + 1, worker->rest.to});
        worker->rest.to = worker->rest.from + 1;
    }
    if (worker->attend && now >= worker->next_attendance) call_attend(worker, false);
    follow_engine(worker);
    return worker->rest.from < board->limit && now < worker->pauses_at && !worker->recorder.is_too_wide;
}

static void on_report(void *context, const Record *record) {
    recorder_add_report(&((Worker *)context)->recorder, record);
}
static void on_probe(void *context, const Record *record) {
    recorder_add_probe(&((Worker *)context)->recorder, record);
}

bool is_new_warning(GHashTable *warned, const char *warning) {
    enum { MOST_KINDS = 10 };
    if (g_hash_table_size(warned) >= MOST_KINDS) return false;
    GString *kind = g_string_new(NULL);
    for (; *warning; warning++)
        if (!strchr("0123456789.", *warning)) g_string_append_c(kind, *warning);
    return g_hash_table_add(warned, g_string_free(kind, FALSE));
}

static void on_journal(void *context, const char *line) {
    static const char label[] = "warning: ";
    Worker *worker = context;
    if (g_str_has_prefix(line, label) && is_new_warning(worker->warned, line))
        g_string_append_printf(worker->parcel->warnings, "%s\n", line + strlen(label));
}

/* False if the task is not finished. */
static bool run_task(Worker *worker, uint64_t replication, int point, GByteArray *kept) {
    Parcel *parcel = worker->parcel;
    const Crew *crew = worker->crew;
    const Settings *settings = crew->settings;
    bool probes = crew->pass.probe_interval > 0;
    Observer observer = {worker, probes ? NULL : on_report, probes ? on_probe : NULL, carry_on, on_journal,
                         false};
    Ledger *ledger = parcel->ledger;
    guint earlier_rows = ledger->tail->len;
    if (ledger->points > 1) run_settings_at(settings, point, worker->values);
    recorder_begin(&worker->recorder, replication, point);
    RunOutcome outcome = simulation_run(worker->sim, &worker->run, replication, &observer);

    if (outcome != RUN_FINISHED || worker->recorder.is_too_wide) {
        ledger_drop_rows(ledger, earlier_rows);
        if (worker->recorder.is_too_wide) parcel->halt = HALT_TOO_WIDE;
        if (worker->recorder.is_too_wide || outcome == RUN_ABANDONED) return false;
        parcel->cause = failure_from_stop(simulation_stop(worker->sim), worker->rest.from);
        if (!crew->pass.keeps_going) {
            parcel->halt = HALT_ERROR_STOP;
            return false;
        }
        failures_append(parcel->failures, &parcel->cause, 1);
        recorder_add_failure(&worker->recorder);
    }
    if (replication <= atomic_load_explicit(&worker->board->last_kept, memory_order_relaxed)) {
        for (guint i = earlier_rows; i < ledger->tail->len; i++) {
            const Row *row = ledger->tail->pdata[i];
            g_byte_array_append(kept, (const guint8 *)row, (guint)row_size(row->width));
        }
    }
    return true;
}

static void run_piece(Worker *worker, Range piece) {
    const Crew *crew = worker->crew;
    int points = worker->board->points, point = (int)(piece.from % (uint64_t)points);
    uint64_t replication = piece.from / (uint64_t)points + 1;
    Parcel *parcel = worker->parcel = parcel_new(worker->recorder.catalog, points, piece.from);
    g_autoptr(GByteArray) kept = g_byte_array_new();
    worker->recorder.ledger = parcel->ledger;
    worker->started = seconds_now();
    worker->rest = piece;
    if (worker->sim)
        follow_engine(worker);
    else
        parcel->halt = HALT_NO_MEMORY;

    while (worker->sim && worker->rest.from < worker->rest.to) {
        if (!crew->dropped[point] && !run_task(worker, replication, point, kept)) break;
        worker->rest.from++;
        if (++point < points) continue;
        point = 0;
        if (replication++ % LEDGER_BLOCK != 0) continue;
        ledger_advance(parcel->ledger, worker->rest.from);
        if (worker->rest.from < worker->rest.to && !carry_on(worker)) break;
    }
    ledger_advance(parcel->ledger, worker->rest.from);
    if (parcel->halt == HALT_NONE) board_offer(worker->board, worker->rest);
    if (kept->len > 0)
        parcel_add_packet(parcel, worker->recorder.catalog, g_bytes_new(kept->data, kept->len));
    board_deliver(worker->board, parcel, seconds_now() - worker->started);
}

static Worker worker_new(const Crew *crew, Board *board) {
    Worker worker = {.crew = crew,
                     .board = board,
                     .sim = simulation_new(crew->model),
                     .warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .recorder =
                         recorder_new(model_outline(crew->model)->conducts, crew->settings->max_columns),
                     .values = g_new(double, crew->settings->factors->len),
                     .pauses_at = INFINITY};
    worker.run = run_settings_at(crew->settings, 0, worker.values);
    worker.run.files = crew->files;
    worker.run.warmup = crew->pass.warmup;
    worker.run.probe_interval = crew->pass.probe_interval;
    return worker;
}

static void worker_clear(Worker *worker) {
    recorder_clear(&worker->recorder);
    simulation_free(worker->sim);
    g_hash_table_unref(worker->warned);
    g_free(worker->values);
}

static void work(Worker *worker) {
    while (!worker->board->is_closed && seconds_now() < worker->pauses_at) {
        Range piece =
            board_take(worker->board, worker->attend ? worker->crew->pulse : 60, worker->attend != NULL);
        if (piece.from < piece.to) run_piece(worker, piece);
        if (worker->attend) call_attend(worker, true);
    }
}

static void help(const Crew *crew, Board *board) {
    g_auto(PlainLocale) locale = plain_locale();
    Worker worker = worker_new(crew, board);
    work(&worker);
    worker_clear(&worker);
}

void crew_work(const Crew *crew, Board *board, Attend *attend, void *context) {
    Worker first = worker_new(crew, board);
    first.attend = attend;
    first.context = context;
    if (crew->threads > 1) first.pauses_at = seconds_now() + SOLO_SECONDS;
    call_attend(&first, true);
    work(&first);
    first.pauses_at = INFINITY;
    if (!board->is_closed) {
#pragma omp parallel num_threads(crew->threads)
        if (omp_get_thread_num() == 0)
            work(&first);
        else
            help(crew, board);
    }
    worker_clear(&first);
}
