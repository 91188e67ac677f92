#include "kernel/pool.h"

#include <string.h>

#include "kernel/scheduler.h"

/* Like its cells, these stay with a transaction from one life to the next. */
typedef struct FarStamps {
    int bits, count;
    uint32_t life; /* that `count` is of */
    Cell cells[];
} FarStamps;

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
    x->far_stamps = NULL;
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
    *x = (Transaction){
        .cells = x->cells, .cell_count = x->cell_count, .far_stamps = x->far_stamps, .life = x->life + 1};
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

/* The table is open-addressed, with the queue's number as each cell's type, and at most half full. */
static Cell *stamp_slot(const Transaction *x, const FarStamps *stamps, uint32_t queue) {
    uint32_t i = queue * 0x9e3779b9U >> (32 - stamps->bits), mask = (1U << stamps->bits) - 1;
    while (stamps->cells[i].life == x->life && stamps->cells[i].type != queue) i = (i + 1) & mask;
    return (Cell *)&stamps->cells[i];
}

static void grow_stamps(Simulation *sim, Transaction *x) {
    const FarStamps *old = x->far_stamps;
    int bits = old ? old->bits + 1 : 2;
    FarStamps *grown = arena_take(sim, &sim->arena, sizeof *grown + (sizeof(Cell) << bits));
    *grown = (FarStamps){.bits = bits, .count = old ? old->count : 0, .life = x->life};
    for (int i = 0; old && i < 1 << old->bits; i++)
        if (old->cells[i].life == x->life) *stamp_slot(x, grown, old->cells[i].type) = old->cells[i];
    x->far_stamps = grown;
}

double *far_stamp(Simulation *sim, Transaction *x, const Queue *queue, double otherwise) {
    FarStamps *stamps = x->far_stamps;
    if (stamps && stamps->life != x->life) *stamps = (FarStamps){.bits = stamps->bits, .life = x->life};
    if (!stamps || 2 * stamps->count >= 1 << stamps->bits) grow_stamps(sim, x);
    Cell *cell = stamp_slot(x, x->far_stamps, (uint32_t)queue->entity.number);
    if (cell->life != x->life) {
        *cell = (Cell){otherwise, (uint32_t)queue->entity.number, x->life};
        x->far_stamps->count++;
    }
    return &cell->number;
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
