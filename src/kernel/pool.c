#include "kernel/pool.h"

#include <string.h>

#include "kernel/scheduler.h"

typedef struct Stamp {
    struct Stamp *next;
    const Queue *queue;
    double time;
} Stamp;

enum { CACHE_LINE = 64 };

static void add_slab(Simulation *sim) {
    size_t slab = sim->pool_size / POOL_SLAB;
    sim->pool = heap_reserve(sim, &sim->heap, sim->pool, slab + 1, sizeof(Transaction *));
    char *memory = arena_take(sim, &sim->arena, POOL_SLAB * sizeof(Transaction) + CACHE_LINE);
    sim->pool[slab] = (Transaction *)(memory + (-(uintptr_t)memory % CACHE_LINE));
    sim->pool_size += POOL_SLAB;
}

/* Life 0 is never current, so zeroed cells are unset. */
static void rewind_lives(Transaction *x) {
    if (x->cells) memset(x->cells, 0, (size_t)x->cell_count * sizeof(Cell));
    x->life = 0;
}

Transaction *pool_take_fresh(Simulation *sim) {
    uint64_t limit = sim->settings.limits.transactions;
    if (sim->traffic.fresh >= limit)
        stop(sim,
             "more than %llu transactions are alive at once, so some queue or SPLIT grows without end; "
             "--max-transactions raises the limit",
             (unsigned long long)limit);
    if (sim->traffic.fresh == sim->pool_size) add_slab(sim);
    Transaction *x = pool_at(sim, sim->traffic.fresh++);
    if (x->life == UINT32_MAX) rewind_lives(x);
    *x = (Transaction){.cells = x->cells, .cell_count = x->cell_count, .life = x->life + 1};
    return x;
}

/* Cells stay with their transaction for good, and at least double, so the arena wastes less than it holds. */
void grow_cells(Simulation *sim, Transaction *x, int cell) {
    int count = sim->replication.cell_count;
    if (count > 4 * cell + 8) count = cell + 1;
    if (count < 2 * x->cell_count) count = 2 * x->cell_count;
    Cell *cells = arena_take(sim, &sim->arena, (size_t)count * sizeof(Cell));
    if (x->cells) memcpy(cells, x->cells, (size_t)x->cell_count * sizeof(Cell));
    x->cells = cells;
    x->cell_count = count;
}

void copy_parameters(Simulation *sim, Transaction *copy, const Transaction *original) {
    for (int i = original->cell_count - 1; i >= 0; i--) {
        const Cell *cell = read_cell(original, i);
        if (cell && cell->type != CELL_STAMP) write_cell(sim, copy, i, (Value){cell->number, cell->type});
    }
}

/* The stamp moves to the front, where the DEPART that usually follows finds it at once. */
double *far_stamp(Simulation *sim, Transaction *x, const Queue *queue, double otherwise) {
    Stamp **link = &x->far_stamps;
    while (*link && (*link)->queue != queue) link = &(*link)->next;
    Stamp *stamp = *link;
    if (stamp) {
        *link = stamp->next;
    } else {
        stamp = recycler_take(sim, &sim->traffic.stamps, &sim->traffic.arena, sizeof *stamp);
        *stamp = (Stamp){.queue = queue, .time = otherwise};
    }
    stamp->next = x->far_stamps;
    x->far_stamps = stamp;
    return &stamp->time;
}

void note_birth(Simulation *sim, Transaction *x) {
    map_add(sim, &sim->traffic.arena, &sim->traffic.by_number, (uint64_t)x->number, x);
}

void note_death(Simulation *sim, Transaction *x) {
    if (x->owned) stop(sim, "the transaction is destroyed while it owns a facility; RELEASE it first");
    roster_leave_all(sim, ROSTER_INTERRUPT, x);
    roster_leave_all(sim, ROSTER_GROUP, x);
    if (sim->traffic.indexed) map_remove(&sim->traffic.by_number, (uint64_t)x->number);
    if (x->duties & DUTY_BLOCK_STATE) move_resident(sim, x->current, 0);
    while (x->far_stamps) {
        Stamp *stamp = x->far_stamps;
        x->far_stamps = stamp->next;
        recycler_give(&sim->traffic.stamps, stamp);
    }
    if (x->life == UINT32_MAX) rewind_lives(x);
}

Transaction *find_transaction(Simulation *sim, int64_t number) {
    Traffic *traffic = &sim->traffic;
    for (size_t i = 0; !traffic->indexed && i < traffic->fresh; i++)
        if (pool_at(sim, i)->number) note_birth(sim, pool_at(sim, i));
    traffic->indexed = true;
    Transaction *x = map_find(&traffic->by_number, (uint64_t)number);
    return x && x->current ? x : NULL;
}
