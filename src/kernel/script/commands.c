#include "kernel/script/commands.h"

#include <string.h>

#include "kernel/blocks/all.h"
#include "kernel/integration.h"
#include "kernel/interpreter/interpreter.h"
#include "kernel/measurement.h"
#include "kernel/record/record.h"
#include "lang/console.h"

/* The count of a START that only --until ends. */
static const int64_t endless_count = 1000000000000000;

enum { STEPS_IN_A_COMMAND = 50 };

static void move_transactions(Simulation *sim, double until) {
    Replication *replication = &sim->replication;
    if (until < sim->clock) stop(sim, "--until %.15g has passed: the clock is at %.15g", until, sim->clock);
    if (!sim->traffic.primed)
        prime_generates(sim);
    else if (sim->clock == 0)
        reset_statistics(sim);
    if (replication->storages_changed) settle_storages(sim);
    Place statement = sim->statement_place;
    sim->statement_place = (Place){0};
    sim->until_due = until;
    sim->progress = (Progress){0};
    replication->running = replication->moved_since_report = true;
    replication->depth_at_start = replication->depth;
    replication->starts++;
    set_horizon(sim);
    while (!sim->halted) {
        sim->engine_changed = false;
        run_engine(sim);
    }
    replication->running = sim->halted = false;
    sim->moving = NULL;
    sim->until_due = INFINITY;
    sim->statement_place = statement;
}

static void start_and_report(Simulation *sim, int64_t count) {
    const RunSettings *settings = &sim->settings;
    bool is_models_own = sim->replication.depth == 0;
    sim->termination_count = is_models_own && settings->start ? settings->start : count;
    move_transactions(sim, is_models_own && settings->until > 0 ? settings->until : INFINITY);
    record_report(sim, false);
}

static void obey_start(Simulation *sim, const Command *command) {
    int64_t count = whole_or(sim, command->operands[A], 0);
    if (count < 1) stop(sim, "the termination count must be positive, not %lld", (long long)count);
    if (!command->operands[B]) {
        start_and_report(sim, count);
        return;
    }
    sim->termination_count = count;
    move_transactions(sim, INFINITY);
}

/* A report of what has just been reported, or of nothing, would be a scenario with no use. */
static void obey_report(Simulation *sim, const Command *command UNUSED) {
    if (sim->replication.moved_since_report) record_report(sim, false);
}

static void obey_continue(Simulation *sim, const Command *command) {
    if (sim->termination_count > 0) move_transactions(sim, INFINITY);
    obey_report(sim, command);
}

static void observe_entries(Simulation *sim, bool observes) {
    uint8_t duty = observes ? DUTY_OBSERVED : 0;
    sim->birth_duties = (sim->birth_duties & ~DUTY_OBSERVED) | duty;
    for (size_t i = 0; i < sim->traffic.fresh; i++)
        pool_at(sim, i)->duties = (pool_at(sim, i)->duties & ~DUTY_OBSERVED) | duty;
}

static void obey_step(Simulation *sim, const Command *command) {
    sim->steps_left = units_of(sim, command->operands[A]);
    observe_entries(sim, true);
    if (sim->steps_left) move_transactions(sim, INFINITY);
    observe_entries(sim, sim->observer.trace);
}

static void obey_halt(Simulation *sim, const Command *command UNUSED) {
    if (sim->replication.depth) longjmp(sim->escape, ESCAPE_EXIT);
    sim->replication.script_over = true;
}

static void obey_reset(Simulation *sim, const Command *command UNUSED) { reset_statistics(sim); }

static void obey_clear(Simulation *sim, const Command *command) {
    clear_simulation(sim, !is_keyword(command->operands[A], KEYWORD_OFF));
    prime_generates(sim);
}

static void obey_rmult(Simulation *sim, const Command *command) {
    for (int i = 0; i < SEEDED_GENERATORS; i++) {
        if (!command->operands[i]) continue;
        double seed = number_of(sim, command->operands[i]);
        if (!(seed >= 1 && seed < INT32_MAX))
            stop(sim, "a seed must be from 1 to %d, not %.15g", INT32_MAX - 1, seed);
        draws_reseed(sim, i + 1, (uint32_t)seed);
    }
}

static void obey_show(Simulation *sim, const Command *command) {
    Value value = evaluate(sim, command->operands[A]);
    NumberText room;
    if (value.type == VALUE_REAL)
        journal(sim, "%.7f", value.number);
    else
        journal(sim, "%s", value.type == VALUE_UNSPECIFIED ? "UNSPECIFIED" : text_of(sim, value, &room));
}

static void obey_evaluate(Simulation *sim, const Command *command) { evaluate(sim, command->operands[A]); }

static void obey_nothing(Simulation *sim UNUSED, const Command *command UNUSED) {}

static void (*const obey[COMMAND_TYPE_COUNT])(Simulation *sim, const Command *command) = {
#define X(type, function, operands, flags) function,
    COMMANDS(X)
#undef X
};

void run_script(Simulation *sim) {
    const Model *model = sim->model;
    for (int i = 0; i < model->command_count && !sim->replication.script_over; i++) {
        sim->command_place = model->commands[i].place;
        obey[model->commands[i].type](sim, &model->commands[i]);
    }
    if (model->outline.reporting_starts || !(sim->settings.start || sim->settings.until > 0)) return;
    sim->command_place = (Place){0};
    start_and_report(sim, endless_count);
}

static void make_room_for_names(Simulation *sim, int count) {
    sim->names = heap_reserve(sim, &sim->heap, sim->names, (size_t)count, sizeof(NameState));
    sim->automatic_names = heap_reserve(sim, &sim->heap, sim->automatic_names, (size_t)count, sizeof(int));
    while (sim->name_count < count)
        sim->names[sim->name_count++] = (NameState){.value.type = VALUE_UNREACHED};
}

Value op_docommand(Simulation *sim, const Expr *expr) {
    NumberText room;
    const char *text = text_of(sim, evaluate(sim, expr->arguments[0]), &room);
    if (sim->replication.running || !sim->model->outline.conducts)
        stop(sim, "DoCommand(\"%.80s\") is called %s", text,
             sim->replication.running ? "while transactions are moving" : "outside an experiment");
    uint64_t most = sim->settings.limits.stalled_steps / STEPS_IN_A_COMMAND;
    if (++sim->replication.typed_commands > most)
        stop(sim,
             "DoCommand has been called %llu times, so the experiment may have no end; --max-stalled-steps "
             "raises the limit",
             (unsigned long long)most);
    if (!sim->console) sim->console = console_new(sim->model);
    Typed typed = console_translate(sim->console, text);
    if (typed.fault) stop(sim, "DoCommand(\"%.80s\"): %s", text, typed.fault);
    make_room_for_names(sim, console_name_count(sim->console));
    sim->command_place = sim->statement_place;
    for (int i = 0; i < typed.count; i++) obey[typed.commands[i].type](sim, &typed.commands[i]);
    return integer_value(0);
}

Value op_typed_string(Simulation *sim, const Expr *expr) {
    const char *text = console_string(sim->console, expr->index);
    return string_value(sim, text, strlen(text));
}
