#include "kernel/blocks/routing.h"

Route *find_route(Simulation *sim, int site, int first, int count) {
    Replication *replication = &sim->replication;
    uint64_t key = ((uint64_t)count << BLOCK_BITS | (uint64_t)site) << BLOCK_BITS | (uint64_t)first;
    Route *route = map_find(&replication->routes, key);
    if (!route) {
        route = arena_take(sim, &replication->arena, sizeof *route + (size_t)count * sizeof(int64_t));
        *route = (Route){.next = replication->first_route, .site = site, .first = first, .count = count};
        map_add(sim, &replication->arena, &replication->routes, key, route);
        replication->first_route = route;
    }
    /* Among single destinations the last is a poor guess of the next, and a wrong guess costs a branch. */
    if (count > 1) sim->blocks[site].last_route = route;
    return route;
}

int next_candidate(Simulation *sim) {
    Trial *trial = &sim->trial;
    const Block *transfer = trial->transfer;
    if (transfer->type == BLOCK_TRANSFER_ALL)
        return trial->candidate < trial->last ? trial->candidate += trial->step : 0;
    return trial->exit++ ? 0 : (trial->candidate = destination_of(sim, transfer, transfer->operands[C]));
}

int run_displace(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Transaction *target = find_transaction(sim, whole_or(sim, block->operands[A], 0));
    if (!target) return leave_unless(sim, block, D, true);
    int destination = block_of(sim, block->operands[B]);
    if (target == x) return leave_unless(sim, block, D, false), jump(sim, block, destination);
    if (displace(sim, target, destination) && block->operands[C])
        set_parameter(sim, target, block->operands[C], real_value(target->residual));
    return leave_unless(sim, block, D, false);
}

/* The transaction goes to a stand-in: a copy of the block that is followed by what follows the EXECUTE. */
int run_execute(Simulation *sim, Transaction *x, const Block *block) {
    Replication *replication = &sim->replication;
    admit(sim, x, block);
    const Block *original = &sim->model->blocks[block_of(sim, block->operands[A])];
    if (original->type == BLOCK_EXECUTE) stop(sim, "block %d is an EXECUTE too", original->number);
    uint64_t key = (uint64_t)block->number << BLOCK_BITS | (uint64_t)original->number;
    Block *stand_in = map_find(&replication->stand_in_index, key);
    if (stand_in) return stand_in->self;
    stand_in = arena_take(sim, &replication->arena, sizeof *stand_in);
    *stand_in = *original;
    stand_in->self = sim->model->block_count + 2 + replication->stand_in_count;
    stand_in->next = block->next;
    stand_in->exits[0] = stand_in->exits[1] = 0;
    replication->stand_ins = heap_reserve(sim, &replication->heap, replication->stand_ins,
                                          (size_t)replication->stand_in_count + 1, sizeof(Block *));
    replication->stand_ins[replication->stand_in_count++] = stand_in;
    map_add(sim, &replication->arena, &replication->stand_in_index, key, stand_in);
    return stand_in->self;
}
