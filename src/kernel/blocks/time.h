/* Birth, delay and death: GENERATE, ADVANCE, TERMINATE, and the blocks that reorder the current chain. */
#pragma once

#include "kernel/draws.h"
#include "kernel/expressions/evaluate.h"

/* Applies --negative-delay. */
COLD double SHARED(mend_negative_interval)(Simulation *sim, const Block *block, double interval);
int SHARED(advance_preempted)(Simulation *sim, Transaction *x, const Block *block);
COLD int SHARED(count_runs_out)(Simulation *sim);
int SHARED(run_off_the_end)(Simulation *sim, Transaction *x, const Block *block);

/* Has each GENERATE schedule its first transaction. */
void prime_generates(Simulation *sim);

INLINE double drawn_interval(Simulation *sim, const Block *block, StreamUse use) {
    const Expr *modifier = block->operands[B];
    double mean = number_or(sim, block->operands[A], 0);
    if (likely(!modifier)) return mean;
    double spread = number_of(sim, modifier);
    if (modifier->op == OP_FUNCTION) return finite_number(sim, mean * spread);
    return finite_number(sim,
                         mean - spread + 2 * spread * draw(sim, block->site, IMPLICIT(use), VARIATE_UNIFORM));
}

INLINE double interval_of(Simulation *sim, const Block *block, StreamUse use) {
    double interval = drawn_interval(sim, block, use);
    return likely(interval > 0) || interval == 0 ? interval : mend_negative_interval(sim, block, interval);
}

INLINE void schedule_arrival(Simulation *sim, const Block *block, double now, bool is_first) {
    const Expr *limit = block->operands[D];
    if (unlikely(limit)) {
        int64_t *created = &sim->blocks[block->number].created;
        if (*created >= whole_or(sim, limit, 0)) return;
        ++*created;
    }
    double interval = is_first ? number_or(sim, block->operands[C], 0) : 0;
    if (interval < 0) stop(sim, "the time of the first arrival is negative: %.15g", interval);
    if (interval == 0) interval = interval_of(sim, block, STREAM_GENERATE);
    const Expr *priority = USES(ORDER) ? block->operands[E] : NULL;
    Transaction *x = new_transaction(sim, priority ? priority_from(sim, number_of(sim, priority)) : 0);
    x->destination = block->number;
    x->mark = now + interval;
    if (likely(interval > 0))
        future_add(sim, x, x->mark);
    else
        make_ready(sim, x);
}

INLINE int run_generate(Simulation *sim, Transaction *x, const Block *block) {
    if (unlikely(x->current))
        stop(sim, "a transaction cannot enter a GENERATE; end its path with TERMINATE or TRANSFER");
    admit(sim, x, block);
    sim->generating = true;
    schedule_arrival(sim, block, x->mark, false); /* the mark is the clock, but is at hand sooner */
    sim->generating = false;

    return block->next;
}

INLINE int run_advance(Simulation *sim, Transaction *x, const Block *block) {
    if (is_preempted(x)) return advance_preempted(sim, x, block);
    admit(sim, x, block);
    double interval = interval_of(sim, block, STREAM_ADVANCE);
    if (unlikely(!(interval > 0))) return block->next;
    x->destination = block->next;
    future_add(sim, x, sim->clock + interval);
    return REST;
}

INLINE int run_terminate(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int64_t units = block->operands[A] ? units_of(sim, block->operands[A]) : 0;
    sim->blocks[block->number].transit += sim->clock - x->mark;
    destroy_transaction(sim, x);
    if (units == 0) return REST;
    sim->termination_count -= units;
    return likely(sim->termination_count > 0) ? REST : count_runs_out(sim);
}

INLINE int go_behind_peers(Simulation *sim, Transaction *x, const Block *block) {
    x->destination = block->next;
    make_ready(sim, x);
    return REST;
}

INLINE int run_buffer(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    return go_behind_peers(sim, x, block);
}

INLINE int run_priority(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    x->priority = priority_from(sim, number_of(sim, block->operands[A]));
    if (block->operands[B]) return go_behind_peers(sim, x, block);
    if (sim->traffic.current.head) sim->outranked = true;
    return block->next;
}
