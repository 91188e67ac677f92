/* The birth and death of transactions, and their parameters. */
#pragma once

#include "kernel/roster.h"

enum { POOL_SLAB = 256 };

Transaction *SHARED(pool_take_fresh)(Simulation *sim);
void SHARED(grow_cells)(Simulation *sim, Transaction *x, int cell);
void SHARED(note_birth)(Simulation *sim, Transaction *x);
/* Undoes whatever ties a dying transaction to anything but its block, and stops if it owns a facility. */
void SHARED(note_death)(Simulation *sim, Transaction *x);

/* The live transaction with this number that has arrived, or NULL. */
Transaction *find_transaction(Simulation *sim, int64_t number);

/* Every transaction handed out since the last CLEAR is pool_at(sim, i) for an i below traffic.fresh. */
INLINE Transaction *pool_at(const Simulation *sim, size_t index) {
    return &sim->pool[index / POOL_SLAB][index % POOL_SLAB];
}

/* Its mark time and destination are left to the caller. */
INLINE Transaction *new_transaction(Simulation *sim, int priority) {
    Traffic *traffic = &sim->traffic;
    Transaction *x = traffic->spare;
    if (likely(x))
        traffic->spare = x->next;
    else
        x = pool_take_fresh(sim);
    x->number = x->assembly = ++traffic->numbered;
    x->current = 0;
    if (USES(DELAY_INDICATOR)) x->delayed = false;
    if (has_duties()) x->duties = sim->birth_duties;
    if (USES(ORDER)) x->priority = priority;
    if (USES(LOOKUP) && unlikely(traffic->indexed)) note_birth(sim, x);
    return x;
}

INLINE void destroy_transaction(Simulation *sim, Transaction *x) {
    bool entangled = is_preempted(x) || (USES(GROUPS) && x->links[ROSTER_GROUP]) ||
                     (USES(LOOKUP) && sim->traffic.indexed) || (USES(BLOCK_STATE) && x->duties);
    if (unlikely(entangled || x->owned || x->life == UINT32_MAX)) note_death(sim, x);
    x->life++;
    x->number = 0;
    x->next = sim->traffic.spare;
    sim->traffic.spare = x;
}

/* NULL if it is not set. */
INLINE Cell *read_cell(const Transaction *x, int cell) {
    return likely(cell < x->cell_count && x->cells[cell].life == x->life) ? &x->cells[cell] : NULL;
}

INLINE void write_cell(Simulation *sim, Transaction *x, int cell, Value value) {
    if (unlikely(cell >= x->cell_count)) grow_cells(sim, x, cell);
    x->cells[cell] = (Cell){value.number, value.type, x->life};
}

/* When the transaction joined a queue that has no cell of its own. Created as `otherwise` if missing. */
double *SHARED(far_stamp)(Simulation *sim, Transaction *x, const Queue *queue, double otherwise);

/* Gives `copy` the parameters of `original`, but not its time stamps. */
void SHARED(copy_parameters)(Simulation *sim, Transaction *copy, const Transaction *original);

/* The type of a Cell that is a time stamp. */
enum { CELL_STAMP = VALUE_UNREACHED };
