#include "kernel/integration.h"

#include <float.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <string.h>

#include "kernel/blocks/values.h"
#include "kernel/expressions/operations.h"

enum { THRESHOLDS = 2, BISECTIONS = 48 };

static const double tolerance = 1e-6, first_step = 1e-3;

typedef struct {
    int name;
    Definition slope;
    Place place;
    bool enabled;
    double thresholds[THRESHOLDS];
    int destinations[THRESHOLDS]; /* 0 where there is no threshold */
} Equation;

/* The equations' values and slopes at one time. */
typedef struct {
    double *values, *slopes;
} Point;

typedef struct Integrator {
    Equation *equations;
    size_t count;
    double step;
    double *vectors;
    gsl_odeiv2_step *stepper;
    gsl_odeiv2_control *control;
} Integrator;

static Equation *equation_of(const Simulation *sim, int name) {
    for (size_t i = 0; sim->replication.integrates && i < sim->integrator->count; i++)
        if (sim->integrator->equations[i].name == name) return &sim->integrator->equations[i];
    return NULL;
}

void integrator_free(Simulation *sim) {
    Integrator *integrator = sim->integrator;
    if (!integrator) return;
    if (integrator->stepper) gsl_odeiv2_step_free(integrator->stepper);
    if (integrator->control) gsl_odeiv2_control_free(integrator->control);
    integrator->stepper = NULL;
    integrator->control = NULL;
}

static Equation *add_equation(Simulation *sim) {
    if (!sim->integrator) sim->integrator = arena_take(sim, &sim->arena, sizeof(Integrator));
    Integrator *integrator = sim->integrator;
    size_t count = sim->replication.integrates ? integrator->count + 1 : 1;
    integrator->equations = heap_reserve(sim, &sim->heap, integrator->equations, count, sizeof(Equation));
    integrator->vectors = heap_reserve(sim, &sim->heap, integrator->vectors, 5 * count, sizeof(double));
    integrator->count = count;
    integrator->step = first_step;
    sim->replication.integrates = true;
    return &integrator->equations[count - 1];
}

void define_integration(Simulation *sim, const Command *command) {
    Equation defined = {command->label->name, command->definition, sim->command_place, .enabled = true};
    op_name(sim, command->label);
    for (int i = 0; i < THRESHOLDS; i++) {
        const Expr *threshold = command->operands[B + 2 * i], *block = command->operands[C + 2 * i];
        if (!threshold != !block) stop(sim, "each threshold needs a block, and each block a threshold");
        if (!threshold) continue;
        defined.thresholds[i] = number_of(sim, threshold);
        defined.destinations[i] = block_of(sim, block);
        if (sim->model->blocks[defined.destinations[i]].type == BLOCK_GENERATE)
            stop(sim, "a transaction cannot enter a GENERATE, which block %d is", defined.destinations[i]);
    }
    Equation *equation = equation_of(sim, defined.name);
    *(equation ? equation : add_equation(sim)) = defined;
}

int run_integration(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Equation *equation = equation_of(sim, block->operands[A]->name);
    if (!equation) stop(sim, "%s has no INTEGRATE command", name_text(sim, block->operands[A]->name));
    equation->enabled = !is_keyword(block->operands[B], KEYWORD_OFF);
    return block->next;
}

static void move_to(Simulation *sim, double time, const double *values) {
    sim->clock = time;
    for (size_t i = 0; i < sim->integrator->count; i++) {
        const Equation *equation = &sim->integrator->equations[i];
        if (equation->enabled) assign_name(sim, equation->name, real_value(finite_number(sim, values[i])));
    }
}

/* An error stop may jump out through GSL's stepper, which holds nothing that would leak. */
static int find_slopes(double time, const double *values, double *slopes, void *context) {
    Simulation *sim = context;
    move_to(sim, time, values);
    for (size_t i = 0; i < sim->integrator->count; i++) {
        const Equation *equation = &sim->integrator->equations[i];
        sim->command_place = equation->place;
        slopes[i] = equation->enabled ? specified(sim, evaluate_definition(sim, &equation->slope)).number : 0;
    }
    return GSL_SUCCESS;
}

static bool crosses(const Equation *equation, int threshold, double before, double after) {
    double level = equation->thresholds[threshold];
    return equation->destinations[threshold] &&
           (before < level ? after >= level : before > level && after <= level);
}

/* A turn counts too: a step over one could hide two crossings. */
static bool crosses_or_turns(const Integrator *integrator, Point before, Point after) {
    for (size_t i = 0; i < integrator->count; i++) {
        const Equation *equation = &integrator->equations[i];
        for (int threshold = 0; threshold < THRESHOLDS; threshold++) {
            if (crosses(equation, threshold, before.values[i], after.values[i])) return true;
            double ahead = equation->thresholds[threshold] - before.values[i];
            bool turns = before.slopes[i] * after.slopes[i] < 0;
            if (equation->destinations[threshold] && turns && ahead * before.slopes[i] >= 0) return true;
        }
    }
    return false;
}

static void take_step(Simulation *sim, double time, double step, Point from, Point to, double *errors) {
    const Integrator *integrator = sim->integrator;
    const gsl_odeiv2_system system = {find_slopes, NULL, integrator->count, sim};
    memcpy(to.values, from.values, integrator->count * sizeof(double));
    gsl_odeiv2_step_apply(integrator->stepper, time, step, to.values, errors, from.slopes, to.slopes,
                          &system);
}

/* Takes the longest step up to `most` that is accurate and ends at its first crossing or turn, if any. */
static double advance(Simulation *sim, double time, double most, Point from, Point to, double *errors) {
    Integrator *integrator = sim->integrator;
    double step, proposed;
    do {
        proposed = step = fmin(integrator->step, most);
        if (time + step == time && step < most) stop(sim, "the integration cannot keep its accuracy");
        take_step(sim, time, step, from, to, errors);
        gsl_odeiv2_control_hadjust(integrator->control, integrator->stepper, to.values, errors, to.slopes,
                                   &proposed);
        if (proposed < step || step < most) integrator->step = fmin(proposed, DBL_MAX);
    } while (proposed < step);
    if (!crosses_or_turns(integrator, from, to)) return step;
    double short_of = 0;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = short_of + (step - short_of) / 2;
        take_step(sim, time, middle, from, to, errors);
        *(crosses_or_turns(integrator, from, to) ? &step : &short_of) = middle;
    }
    take_step(sim, time, step, from, to, errors);
    return step;
}

static bool launch_crossers(Simulation *sim, Point before, Point after) {
    bool crossed = false;
    for (size_t i = 0; i < sim->integrator->count; i++) {
        const Equation *equation = &sim->integrator->equations[i];
        for (int threshold = 0; threshold < THRESHOLDS; threshold++) {
            if (!crosses(equation, threshold, before.values[i], after.values[i])) continue;
            assign_name(sim, equation->name, real_value(equation->thresholds[threshold]));
            Transaction *x = new_transaction(sim, 0);
            x->mark = sim->clock;
            x->destination = equation->destinations[threshold];
            make_ready(sim, x);
            crossed = true;
        }
    }
    return crossed;
}

/* Reads the variables, which the model may have assigned. False if none is being integrated. */
static bool prepare(Simulation *sim, double *values) {
    Integrator *integrator = sim->integrator;
    bool any = false;
    for (size_t i = 0; i < integrator->count; i++) {
        const Equation *equation = &integrator->equations[i];
        sim->command_place = equation->place;
        if (equation->enabled && !sim->names[equation->name].assigned)
            stop(sim, "%s has no starting value; give it one with EQU", name_text(sim, equation->name));
        values[i] = equation->enabled ? specified(sim, sim->names[equation->name].value).number : 0;
        any |= equation->enabled;
    }
    if (integrator->stepper && integrator->stepper->dimension == integrator->count) return any;
    integrator_free(sim);
    integrator->stepper = gsl_odeiv2_step_alloc(gsl_odeiv2_step_rkf45, integrator->count);
    integrator->control = gsl_odeiv2_control_y_new(tolerance, tolerance);
    if (!integrator->stepper || !integrator->control) stop(sim, "out of memory");
    return any;
}

bool integrate_until(Simulation *sim, double target) {
    double *vectors = sim->integrator->vectors, time = sim->clock, end = fmin(target, DBL_MAX);
    size_t count = sim->integrator->count;
    Point from = {vectors, vectors + count}, to = {vectors + 2 * count, vectors + 3 * count};
    Place start = sim->command_place;
    bool crossed = false, moves = prepare(sim, from.values) && time < end;
    if (moves) find_slopes(time, from.values, from.slopes, sim);
    while (moves && !crossed && time < end) {
        double step = advance(sim, time, end - time, from, to, vectors + 4 * count);
        time = step < end - time ? fmin(time + step, end) : end;
        move_to(sim, time, to.values);
        crossed = launch_crossers(sim, from, to);
        Point reached = to;
        to = from;
        from = reached;
        burn_fuel(sim);
    }
    sim->command_place = start;
    return crossed;
}
