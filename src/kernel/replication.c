#include "kernel/replication.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/blocks/data_streams.h"
#include "kernel/directory.h"
#include "kernel/draws.h"
#include "kernel/integration.h"
#include "kernel/measurement.h"
#include "kernel/record/record.h"
#include "kernel/scheduler.h"
#include "kernel/script/commands.h"
#include "lang/console.h"

RunSettings run_settings_default(void) {
    return (RunSettings){.seed = 1,
                         .generators = {1, 1, 1, 1},
                         .limits = {.memory = (uint64_t)2 << 30,
                                    .transactions = 8000000,
                                    .stalled_steps = 50000000,
                                    .idle_steps = 300000000,
                                    .depth = 2000}};
}

Simulation *simulation_new(const Model *model) {
    size_t size = sizeof(Simulation) + ((size_t)model->block_count + 2) * sizeof(BlockState);
    Simulation *sim = aligned_alloc(alignof(Simulation), size + -size % alignof(Simulation));
    if (!sim) return NULL;
    memset(sim, 0, size);
    sim->model = model;
    return sim;
}

void simulation_free(Simulation *sim) {
    if (!sim) return;
    if (sim->console) console_free(sim->console);
    integrator_free(sim);
    heap_free_all(sim, &sim->replication.heap);
    heap_free_all(sim, &sim->heap);
    arena_free(&sim->traffic.arena);
    arena_free(&sim->replication.arena);
    arena_free(&sim->arena);
    free(sim);
}

/* This waits for the first run, where running out of memory is an error stop like any other. */
static void allocate_tables(Simulation *sim) {
    const Model *model = sim->model;
    Heap *heap = &sim->heap;
    size_t names = (size_t)model->name_count + 1;
    sim->names = heap_reserve(sim, heap, sim->names, names, sizeof(NameState));
    sim->automatic_names = heap_reserve(sim, heap, sim->automatic_names, names, sizeof(int));
    sim->bound =
        heap_reserve(sim, heap, (void *)sim->bound, (size_t)model->binding_count + 1, sizeof(Entity *));
    sim->streams = heap_reserve(sim, heap, sim->streams, (size_t)model->site_count, sizeof(Stream));
}

static void forget_last_run(Simulation *sim) {
    const Model *model = sim->model;
    draws_reset(sim);
    heap_free_all(sim, &sim->replication.heap);
    arena_rewind(&sim->replication.arena);
    sim->replication = (Replication){.arena = sim->replication.arena};
    clear_traffic(sim);
    if (sim->console) console_rewind(sim->console);
    memset((void *)sim->bound, 0, (size_t)model->binding_count * sizeof(Entity *));
    sim->name_count = model->name_count;
    for (int i = 0; i < sim->name_count; i++) sim->names[i] = (NameState){.value.type = VALUE_UNREACHED};
    sim->progress = (Progress){0};
    sim->termination_count = sim->steps_left = 0;
    sim->until_due = INFINITY;
    sim->halted = false;
    sim->fuel = FUEL;
    sim->birth_duties =
        (model->uses & USES_BLOCK_STATE ? DUTY_BLOCK_STATE : 0) | (sim->observer.trace ? DUTY_OBSERVED : 0);
}

static void finish(Simulation *sim) {
    sim->replication.running = false;
    sim->replication.finishing = true;
    sim->replication.depth = sim->replication.height = 0;
    sim->moving = sim->aside = NULL;
    sim->halted = sim->watching = false;
    sim->statement_place = (Place){0};
    if (sim->replication.files) data_streams_finish(sim);
    if (sim->model->outline.conducts || !sim->replication.report_count) record_report(sim, true);
}

RunOutcome simulation_run(Simulation *sim, const RunSettings *settings, uint64_t replication,
                          const Observer *observer) {
    sim->settings = *settings;
    sim->observer = *observer;
    sim->replication_number = replication;
    sim->moving = sim->aside = NULL;
    sim->command_place = sim->statement_place = (Place){0};
    switch (setjmp(sim->escape)) {
    case ESCAPE_STOP: return RUN_STOPPED;
    case ESCAPE_ABANDON: return RUN_ABANDONED;
    case ESCAPE_EXIT: break;
    default:
        if (!sim->streams) allocate_tables(sim);
        forget_last_run(sim);
        for (int i = 0; i < sim->model->procedure_count; i++)
            if (!sim->names[sim->model->procedures[i].name].automatic)
                number_name(sim, sim->model->procedures[i].name);
        run_script(sim);
    }
    finish(sim);
    return RUN_FINISHED;
}

const Stop *simulation_stop(const Simulation *sim) { return &sim->stop; }

void simulation_use_engine(Simulation *sim, const Engine *engine) {
    sim->engine_changed |= engine != sim->engine;
    sim->engine = engine;
}
