/* What is looked at only every few thousand steps: cancellation, endless runs, garbage and tuning. */
#include "kernel/expressions/strings.h"
#include "kernel/pool.h"
#include "kernel/scheduler.h"

/* A timer is an event that has been pending, or will be, for half the limit on idle steps. */
static bool has_timer(const Simulation *sim) {
    const Progress *progress = &sim->progress;
    for (size_t i = 0; i < sim->traffic.fresh; i++) {
        const Transaction *x = pool_at(sim, i);
        if (x->whereabouts != IN_FUTURE) continue;
        if (x->scheduled < progress->halfway_scheduled ||
            x->due - sim->clock > sim->clock - progress->halfway_clock)
            return true;
    }
    return false;
}

static void check_progress(Simulation *sim, uint64_t steps) {
    Progress *progress = &sim->progress;
    const Limits *limits = &sim->settings.limits;
    /* Under --until the count ends nothing, so only the clock is progress. */
    bool counted = sim->termination_count != progress->termination_count && sim->until_due == INFINITY;
    progress->stalled_steps = counted || sim->clock != progress->clock ? 0 : progress->stalled_steps + steps;
    progress->idle_steps = counted || sim->until_due < INFINITY ? 0 : progress->idle_steps + steps;
    progress->clock = sim->clock;
    progress->termination_count = sim->termination_count;
    if (progress->stalled_steps > limits->stalled_steps)
        stop(sim,
             "%llu steps have passed with neither the clock nor the termination count moving, so this is a "
             "loop "
             "in no time; --max-stalled-steps raises the limit",
             (unsigned long long)limits->stalled_steps);
    if (progress->idle_steps <= limits->idle_steps / 2) {
        progress->halfway_clock = sim->clock;
        progress->halfway_scheduled = sim->future.added;
    }
    if (progress->idle_steps <= limits->idle_steps || progress->stalled_steps || !sim->replication.running)
        return;
    progress->idle_steps = 0;
    if (has_timer(sim)) return;
    sim->moving = sim->aside = NULL;
    sim->statement_place = (Place){0};
    stop(sim,
         "the termination count has stood at %lld for %llu steps and no timer is pending, so this START may "
         "never "
         "end; --until sets an end, and --max-idle-steps raises the limit",
         (long long)sim->termination_count, (unsigned long long)limits->idle_steps);
}

void keep_house(Simulation *sim) {
    int64_t steps = sim->halted ? 1 : FUEL - sim->fuel;
    sim->fuel = sim->halted ? -1 : FUEL;
    if (sim->observer.carry_on && !sim->observer.carry_on(sim->observer.context))
        longjmp(sim->escape, ESCAPE_ABANDON);
    check_progress(sim, (uint64_t)steps);
    /* Inside a call, half-evaluated expressions hold strings that nothing else refers to. */
    if (sim->replication.depth == sim->replication.depth_at_start) strings_collect(sim);
    future_tune(sim);
}

bool keep_house_at_rest(Simulation *sim) {
    if (sim->halted) return false;
    keep_house(sim);
    return !sim->engine_changed;
}
