#include "kernel/blocks/families.h"

/* The members of one assembly set that wait in one block. */
typedef struct {
    Chain waiting;
    int64_t awaited;
    uint64_t key;
} Gathering;

static uint64_t key_of(int block, const Transaction *x) {
    return (uint64_t)x->assembly << BLOCK_BITS | (uint64_t)block;
}

static Gathering *find(const Simulation *sim, int block, const Transaction *x) {
    return map_find(&sim->traffic.gathered, key_of(block, x));
}

static Gathering *begin(Simulation *sim, const Block *block, const Transaction *x, int64_t awaited) {
    Traffic *traffic = &sim->traffic;
    Gathering *gathering = recycler_take(sim, &traffic->gatherings, &traffic->arena, sizeof *gathering);
    *gathering =
        (Gathering){.waiting.kind = CHAIN_MATCH, .awaited = awaited, .key = key_of(block->number, x)};
    map_add(sim, &traffic->arena, &traffic->gathered, gathering->key, gathering);
    return gathering;
}

static void end_if_empty(Simulation *sim, Gathering *gathering) {
    if (gathering->waiting.head) return;
    map_remove(&sim->traffic.gathered, gathering->key);
    recycler_give(&sim->traffic.gatherings, gathering);
}

void note_displaced_relative(Simulation *sim, Chain *chain) {
    Gathering *gathering = (Gathering *)chain;
    gathering->awaited++;
    end_if_empty(sim, gathering);
}

static int wait_in(Simulation *sim, Transaction *x, const Block *block, Gathering *gathering) {
    x->destination = block->next;
    chain_append(sim, &gathering->waiting, x);
    return REST;
}

/* A preempted transaction stays in its block until it is restored. */
static void let_go(Simulation *sim, Gathering *gathering, bool all) {
    do {
        Transaction *x = chain_pop(sim, &gathering->waiting);
        if (is_preempted(x))
            x->whereabouts = HELD_BACK;
        else
            make_ready(sim, x);
    } while (all && gathering->waiting.head);
    end_if_empty(sim, gathering);
}

static int pass(Transaction *x, const Block *block) {
    if (!is_preempted(x)) return block->next;
    x->destination = block->next;
    x->whereabouts = HELD_BACK;
    return REST;
}

static int arrive(Simulation *sim, Transaction *x, const Block *block, bool merges) {
    admit(sim, x, block);
    Gathering *gathering = find(sim, block->number, x);
    if (!gathering) {
        int64_t count = whole_or(sim, block->operands[A], 0);
        if (count < 1) stop(sim, "the count must be positive, not %lld", (long long)count);
        if (count == 1 && merges) return pass(x, block);
        gathering = begin(sim, block, x, count);
    }
    if (merges && gathering->waiting.head)
        destroy_transaction(sim, x);
    else
        wait_in(sim, x, block, gathering);
    if (--gathering->awaited == 0) let_go(sim, gathering, true);
    return REST;
}

int run_assemble(Simulation *sim, Transaction *x, const Block *block) { return arrive(sim, x, block, true); }

int run_gather(Simulation *sim, Transaction *x, const Block *block) { return arrive(sim, x, block, false); }

int run_match(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int conjugate = block_of(sim, block->operands[A]);
    if (sim->model->blocks[conjugate].type != BLOCK_MATCH) stop(sim, "block %d is not a MATCH", conjugate);
    Gathering *gathering = find(sim, conjugate, x);
    if (gathering) {
        let_go(sim, gathering, false);
        return pass(x, block);
    }
    gathering = find(sim, block->number, x);
    return wait_in(sim, x, block, gathering ? gathering : begin(sim, block, x, 0));
}

bool holds_relative(Simulation *sim, int number, const Transaction *x) {
    BlockType type = sim->model->blocks[number].type;
    if (type == BLOCK_MATCH || type == BLOCK_ASSEMBLE || type == BLOCK_GATHER)
        return find(sim, number, x) != NULL;
    if (!sim->blocks[number].residents) return false;
    charge_search(sim, (int64_t)sim->traffic.fresh);
    for (size_t i = 0; i < sim->traffic.fresh; i++) {
        const Transaction *other = pool_at(sim, i);
        if (other->number && other != x && other->current == number && other->assembly == x->assembly)
            return true;
    }
    return false;
}
