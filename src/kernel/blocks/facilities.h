/* Facilities: SEIZE and RELEASE here, preemption and outages in facilities.c. */
#pragma once

#include "kernel/expressions/evaluate.h"
#include "kernel/level.h"

/* Stops if the transaction already has a claim on an available facility. */
void SHARED(check_claim)(Simulation *sim, Transaction *x, const Facility *facility);
/* The hand-over where more than the delay chain has a say. */
void SHARED(pass_contested)(Simulation *sim, Facility *facility);
void SHARED(release_unowned)(Simulation *sim, Transaction *x, Facility *facility);
int SHARED(run_preempt)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_funavail)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_favail)(Simulation *sim, Transaction *x, const Block *block);

INLINE void set_owner(Facility *facility, Transaction *x) {
    facility->owner = x;
    x->owned++;
}

INLINE int wait_for_facility(Simulation *sim, Transaction *x, const Block *block, Facility *facility) {
    if (unlikely(facility->owner == x || is_preempted(x))) check_claim(sim, x, facility);
    if (USES(OUTAGES)) x->carries_on = false;
    return refuse_onto(sim, x, block, &facility->entity, &facility->delay, priority_of(x));
}

INLINE int seize(Simulation *sim, Transaction *x, const Block *block, Facility *facility) {
    if (facility->owner || (USES(OUTAGES) && facility->unavailable))
        return wait_for_facility(sim, x, block, facility);
    admit(sim, x, block);
    set_owner(facility, x);
    level_raise(&facility->busy, sim->clock, 1);
    changed(sim, &facility->entity);
    return block->next;
}

INLINE int run_seize(Simulation *sim, Transaction *x, const Block *block) {
    return seize(sim, x, block, entity_of(sim, KIND_FACILITY, block->operands[A]));
}

/* The facility must count as busy. */
INLINE void pass_to_waiter(Simulation *sim, Facility *facility, Transaction *x) {
    set_owner(facility, x);
    facility->busy.entries++;
    admit_waiter(sim, x);
}

INLINE int run_release(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Facility *facility = entity_of(sim, KIND_FACILITY, block->operands[A]);
    if (unlikely(facility->owner != x)) {
        release_unowned(sim, x, facility);
        return block->next;
    }
    x->owned--;
    facility->owner = NULL;
    if (USES(PREEMPTION) && (facility->unavailable || facility->pending.head || facility->interrupt.head))
        pass_contested(sim, facility);
    else if (facility->delay.head)
        pass_to_waiter(sim, facility, chain_pop(sim, &facility->delay));
    else
        level_set(&facility->busy, sim->clock, 0);
    changed(sim, &facility->entity);
    return block->next;
}
