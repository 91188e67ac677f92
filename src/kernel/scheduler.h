/* Which transaction moves next, and what entering, refusing and waking mean.
 *
 * A block is a function of the simulation, the moving transaction and the block's record. It returns the
 * number of the block to try next; or REST, having parked or destroyed the transaction; or HALT. */
#pragma once

#include <math.h>

#include "kernel/chain.h"
#include "kernel/future.h"

enum { REST = 0, HALT = -1 };

/* Steps between two rounds of housekeeping. */
enum { FUEL = 4096 };

/* Checks limits and cancellation, tunes, and refills the fuel. */
void SHARED(keep_house)(Simulation *sim);
/* The same between transactions. False if the engine must return. */
bool SHARED(keep_house_at_rest)(Simulation *sim);
/* Does all that falls due on the way to the next event. NULL if the engine must return. */
Transaction *SHARED(cross_horizon)(Simulation *sim);
/* Moves everything due now, `first` included, to the current chain, and returns the one to move. */
Transaction *SHARED(break_tie)(Simulation *sim, Transaction *first);
int SHARED(yield_if_outranked)(Simulation *sim, Transaction *x, int next);
void SHARED(perform_duties)(Simulation *sim, Transaction *x, int block);

/* Puts the blocked members of a retry chain on the current chain. */
void SHARED(wake)(Simulation *sim, Roster *retry);
void SHARED(grow_watched)(Simulation *sim);
/* Refuses a transaction because of the watched entities: it tries its next candidate, or blocks. */
int SHARED(refuse_until_change)(Simulation *sim, Transaction *x);

/* Takes a transaction from wherever it rests and sends it to a block. True if it was on the future chain,
 * in which case its `residual` is set. For the moving one it only sets `own_exit`. */
bool displace(Simulation *sim, Transaction *x, int destination);

/* Brings BlockState.residents up to date. It is only kept so if the model USES_BLOCK_STATE. */
void count_residents(Simulation *sim);
void SHARED(move_resident)(Simulation *sim, int from, int to);
void set_horizon(Simulation *sim);
void put_ahead_of_peers(Simulation *sim, Transaction *x);

INLINE const Block *block_at(const Simulation *sim, int self) {
    int stand_in = self - sim->model->block_count - 2;
    return likely(stand_in < 0) ? &sim->model->blocks[self] : sim->replication.stand_ins[stand_in];
}

/* Puts a transaction on the current chain, behind its peers. */
INLINE void make_ready(Simulation *sim, Transaction *x) {
    chain_insert_by_key(sim, &sim->traffic.current, x, priority_of(x));
    if (USES(ORDER) && sim->moving && x->priority > sim->moving->priority) sim->outranked = true;
}

INLINE void changed(Simulation *sim, Entity *entity) {
    if (USES(RETRY) && unlikely(entity->retry.has_sleepers)) wake(sim, &entity->retry);
}

INLINE void watch(Simulation *sim, Roster *retry) {
    if (unlikely(sim->watched_count == sim->watched_room)) grow_watched(sim);
    sim->watched[sim->watched_count++] = retry;
}

INLINE void note_read(Simulation *sim, Roster *retry) {
    if (USES(RETRY) && unlikely(sim->watching)) watch(sim, retry);
}

INLINE void note_personal(Simulation *sim) {
    if (USES(RETRY)) sim->personal = true;
}

INLINE void enter_block(Simulation *sim, Transaction *x, int number) {
    if (has_duties() && unlikely(x->duties)) perform_duties(sim, x, number);
    x->current = number;
    sim->blocks[number].entries++;
}

INLINE void admit(Simulation *sim, Transaction *x, const Block *block) { enter_block(sim, x, block->number); }

/* Refuses a transaction that waits on a delay or pending chain, unless it is only trying the block. */
INLINE int refuse_onto(Simulation *sim, Transaction *x, const Block *block, Entity *entity, Chain *chain,
                       double key) {
    if (USES(RETRY) && unlikely(x->duties & DUTY_TRIAL)) {
        watch(sim, &entity->retry);
        return refuse_until_change(sim, x);
    }
    if (USES(DELAY_INDICATOR)) x->delayed = true;
    x->refused_by = block->number;
    x->resumes_at = block->next;
    chain_insert_by_key(sim, chain, x, key);
    return REST;
}

/* A waiter enters the block that refused it, and is ready to go on. */
INLINE void admit_waiter(Simulation *sim, Transaction *x) {
    enter_block(sim, x, x->refused_by);
    x->destination = x->resumes_at;
    make_ready(sim, x);
}

/* Every loop in the kernel that a model can make endless burns fuel. */
INLINE void burn_fuel(Simulation *sim) {
    if (unlikely(--sim->fuel < 0)) keep_house(sim);
}

/* A search over many entities or members counts as several steps. */
INLINE void charge_search(Simulation *sim, int64_t looks) { sim->fuel -= looks / 8; }

/* `first` must be what future_first returned. */
INLINE Transaction *advance_to(Simulation *sim, Transaction *first) {
    sim->clock = first->due;
    future_take_first(&sim->future, first);
    if (sim->future.on_wheel && first->next == &sim->future.never) {
        /* Knowing the next event early lets the processor find its block while this one runs. */
        future_turn_wheel(&sim->future);
        return first;
    }
    return likely(earlier(first->due, first->next->due)) ? first : break_tie(sim, first);
}

/* NULL if the engine must return. */
INLINE Transaction *next_to_move(Simulation *sim) {
    if (unlikely(--sim->fuel < 0) && !keep_house_at_rest(sim)) return NULL;
    Transaction *x;
    if (sim->traffic.current.head) {
        x = chain_pop(sim, &sim->traffic.current);
    } else {
        x = future_first(sim);
        x = unlikely(earlier(sim->horizon, x->due)) ? cross_horizon(sim) : advance_to(sim, x);
    }
    return sim->moving = x;
}

/* A transaction yields after any block that readied one of higher priority. */
INLINE int after_block(Simulation *sim, Transaction *x, int next) {
    return USES(ORDER) && unlikely(sim->outranked) && next > REST ? yield_if_outranked(sim, x, next) : next;
}

/* Both engines run every block through this. */
#define RUN_BLOCK(function, sim, x, block) \
    ((x)->destination = (block)->self, after_block(sim, x, function(sim, x, block)))
