#include "kernel/record/record.h"

#include <string.h>

#include "kernel/convoy.h"
#include "kernel/expressions/evaluate.h"
#include "kernel/record/columns.h"

static void set_run_column(Simulation *sim, Statistic statistic, int key, const char *entity, Tally tally) {
    int column = column_find(sim->recorder, statistic, (uint64_t)key);
    if (column < 0) {
        column =
            column_add(sim, statistic,
                       statistic == STAT_RUN_RATIO || statistic == STAT_RUN_CONTROL ? BASIS_ZERO : BASIS_ONE,
                       0, entity, NULL);
        column_remember(sim, column, (uint64_t)key);
    }
    column_set(sim->recorder, column, tally.numerator, tally.denominator);
}

static void begin_record(Simulation *sim) {
    if (!sim->recorder) sim->recorder = arena_take(sim, &sim->arena, sizeof(Recorder));
    Recorder *recorder = sim->recorder;
    recorder->count = recorder->findable;
    if (!recorder->count)
        column_remember(sim, column_add(sim, STAT_RUN_DURATION, BASIS_ONE, 0, "CLOCK", NULL), 0);
    memset(recorder->present, 0, (size_t)recorder->count);
    column_set(recorder, DURATION_COLUMN, sim->clock - sim->window_start, 1);
}

static void record_ratios(Simulation *sim) {
    Place command = sim->command_place;
    sim->command_place = (Place){0};
    for (int i = 0; i < sim->model->ratio_count; i++) {
        const Ratio *ratio = &sim->model->ratios[i];
        double numerator = number_of(sim, ratio->numerator);
        set_run_column(sim, STAT_RUN_RATIO, i, ratio->name,
                       (Tally){numerator, number_of(sim, ratio->denominator)});
    }
    sim->command_place = command;
}

static void record_controls(Simulation *sim) {
    for (int site = 0; site < sim->model->site_count; site++) {
        const Stream *stream = &sim->streams[site];
        if (stream->in_use && stream->draws > 0)
            set_run_column(sim, STAT_RUN_CONTROL, site, sim->model->sites[site].name,
                           (Tally){stream->control, stream->draws});
    }
}

void record_report(Simulation *sim, bool is_final) {
    Replication *replication = &sim->replication;
    if (sim->warmup_due < INFINITY)
        stop(sim, "the run ended at clock %.15g, before the warm-up of %.15g was over", sim->clock,
             sim->warmup_due);
    convoys_dissolve(sim);
    begin_record(sim);
    record_ratios(sim);
    record_entities(sim);
    record_blocks(sim);
    if (sim->window_start > 0)
        set_run_column(sim, STAT_RUN_WINDOW_START, 0, "CLOCK", (Tally){sim->window_start, 1});
    if (replication->count_ran_out) set_run_column(sim, STAT_RUN_COUNT_RAN_OUT, 0, "CLOCK", (Tally){1, 1});
    if (sim->settings.controls) record_controls(sim);
    Record record = columns_finish(sim->recorder);
    record.ordinal = replication->report_count++;
    record.is_final = is_final;
    replication->moved_since_report = replication->count_ran_out = false;
    if (sim->observer.report) sim->observer.report(sim->observer.context, &record);
}

void record_probe(Simulation *sim) {
    begin_record(sim);
    record_entities(sim);
    Record record = columns_finish(sim->recorder);
    record.ordinal = (int)sim->replication.probes++;
    sim->probe_due = (double)(sim->replication.probes + 1) * sim->settings.probe_interval;
    set_horizon(sim);
    if (sim->observer.probe) sim->observer.probe(sim->observer.context, &record);
}
