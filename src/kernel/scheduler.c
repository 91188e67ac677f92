#include "kernel/scheduler.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/blocks/families.h"
#include "kernel/draws.h"
#include "kernel/integration.h"
#include "kernel/level.h"
#include "kernel/measurement.h"
#include "kernel/pool.h"
#include "kernel/record/record.h"

void set_horizon(Simulation *sim) {
    bool every_move = sim->traffic.clock_waiters.head || sim->replication.integrates;
    double next = sim->warmup_due < sim->until_due ? sim->warmup_due : sim->until_due;
    if (sim->probe_due < next) next = sim->probe_due;
    sim->horizon = every_move ? -INFINITY : next < DBL_MAX ? next : DBL_MAX;
}

/* Whatever is due exactly at a warm-up, a probe or the end happens before it. */
Transaction *cross_horizon(Simulation *sim) {
    sim->moving = NULL;
    for (;; burn_fuel(sim)) {
        double mark = fmin(sim->warmup_due, fmin(sim->probe_due, sim->until_due)), started = sim->clock;
        double due = future_first(sim)->due, target = fmin(due, mark);
        bool crossed = sim->replication.integrates && integrate_until(sim, target);
        if (!crossed && target > DBL_MAX)
            stop(sim, "no transaction is left to move, and the termination count is still %lld",
                 (long long)sim->termination_count);
        if (!crossed && due <= mark) {
            Transaction *first = future_first(sim);
            sim->clock = due;
            future_take_first(&sim->future, first);
            if (first->next->due == due) first = break_tie(sim, first);
            sim->moving = first;
            if (due > started) wake(sim, &sim->traffic.clock_waiters);
            set_horizon(sim);
            if (!sim->outranked) return first;
            yield_if_outranked(sim, first, first->destination);
            return first->whereabouts == AT_LARGE ? first : chain_pop(sim, &sim->traffic.current);
        }
        if (crossed) {
            wake(sim, &sim->traffic.clock_waiters);
            return chain_pop(sim, &sim->traffic.current);
        }
        sim->clock = mark;
        if (mark == sim->warmup_due) open_window(sim);
        if (mark == sim->probe_due) record_probe(sim);
        if (mark == sim->until_due) {
            sim->halted = true;
            return NULL;
        }
    }
}

static int by_scheduling(const void *left, const void *right) {
    uint64_t a = (*(Transaction *const *)left)->scheduled, b = (*(Transaction *const *)right)->scheduled;
    return (a > b) - (a < b);
}

/* The lists that hold ties are stacks, so they mostly come in order or in reverse. */
static void sort_by_scheduling(Transaction **tied, int count) {
    int descents = 0;
    for (int i = 1; i < count; i++) descents += tied[i]->scheduled < tied[i - 1]->scheduled;
    for (int i = 0, j = count - 1; 2 * descents >= count && i < j; i++, j--) {
        Transaction *swapped = tied[i];
        tied[i] = tied[j];
        tied[j] = swapped;
    }
    if (descents == 0 || descents == count - 1) return;
    if (count > 32) {
        qsort(tied, (size_t)count, sizeof(Transaction *), by_scheduling);
        return;
    }
    for (int i = 1; i < count; i++) {
        Transaction *x = tied[i];
        int hole = i;
        for (; hole > 0 && tied[hole - 1]->scheduled > x->scheduled; hole--) tied[hole] = tied[hole - 1];
        tied[hole] = x;
    }
}

/* The order of events: by time; at one time by priority; among peers at random, or, with shuffling off,
 * in order of scheduling. */
Transaction *break_tie(Simulation *sim, Transaction *first) {
    int count = 0;
    for (Transaction *x = first; x->due == sim->clock; x = x->next) count++;
    Transaction **tied = sim->tied =
        heap_reserve(sim, &sim->heap, sim->tied, (size_t)count, sizeof(Transaction *));
    tied[0] = first;
    for (int i = 1; i < count; i++) future_take_first(&sim->future, tied[i] = sim->future.near);
    sim->future.tied += (uint64_t)count - 1;
    sort_by_scheduling(tied, count);
    sim->moving = NULL;
    bool shuffles = sim->settings.generators[STREAM_TIES] != 0;
    for (; count > 0; count--, tied++) {
        int chosen = shuffles && count > 1 ? draw_below(sim, SITE_TIES, IMPLICIT(STREAM_TIES), count) : 0;
        make_ready(sim, tied[chosen]);
        /* GPSS World keeps the rest in order, which its digits depend on; a swap is as fair. */
        if (sim->settings.gpss_world_random)
            memmove(tied + 1, tied, (size_t)chosen * sizeof(Transaction *));
        else
            tied[chosen] = tied[0];
    }
    return chain_pop(sim, &sim->traffic.current);
}

void put_ahead_of_peers(Simulation *sim, Transaction *x) {
    Chain *current = &sim->traffic.current;
    x->key = x->priority;
    chain_insert_after(sim, current, chain_last_above(sim, current, x->key, true), x);
}

int yield_if_outranked(Simulation *sim, Transaction *x, int next) {
    Chain *current = &sim->traffic.current;
    if (x->duties & DUTY_TRIAL) return next;
    sim->outranked = false;
    if (!sim->halted && (!current->head || current->head->key <= x->priority)) return next;
    x->destination = next;
    put_ahead_of_peers(sim, x);
    return REST;
}

bool displace(Simulation *sim, Transaction *x, int destination) {
    if (x == sim->moving) {
        sim->own_exit = destination;
        return false;
    }
    bool was_in_future = x->whereabouts == IN_FUTURE;
    roster_leave_all(sim, ROSTER_RETRY, x);
    x->duties &= (uint8_t)~DUTY_RETRY;
    x->retries = false;
    x->destination = destination;

    if (was_in_future) {
        x->residual = x->due - sim->clock;
        future_remove(sim, x);
    } else if (x->whereabouts == IN_CHAIN) {
        Chain *chain = x->chain;
        if (chain == &sim->traffic.current) return false;
        chain_remove(sim, chain, x);
        if (chain->kind == CHAIN_MATCH) note_displaced_relative(sim, chain);
        if (chain->kind == CHAIN_USER) {
            UserChain *owner = user_chain_of(chain);
            level_lower(&owner->length, sim->clock, 1);
            changed(sim, &owner->entity);
        }
    }
    make_ready(sim, x);
    return was_in_future;
}
