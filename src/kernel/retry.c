/* Retry chains, and the other duties that come with entering a block. */
#include "kernel/blocks/routing.h"
#include "kernel/convoy.h"
#include "kernel/pool.h"

void wake(Simulation *sim, Roster *retry) {
    if (!retry->has_sleepers) return;
    retry->has_sleepers = false;
    for (const Link *link = retry->head; link; link = link->next)
        if (link->transaction->whereabouts == BLOCKED) make_ready(sim, link->transaction);
}

void grow_watched(Simulation *sim) {
    int room = 2 * sim->watched_room + 16;
    sim->watched = heap_resize(sim, &sim->heap, sim->watched, (size_t)room * sizeof(Roster *));
    sim->watched_room = room;
}

int refuse_until_change(Simulation *sim, Transaction *x) {
    x->delayed = true;
    if (x->duties & DUTY_TRIAL) {
        int candidate = next_candidate(sim);
        if (candidate) return candidate;
        x->duties &= (uint8_t)~DUTY_TRIAL;
        x->destination = sim->trial.transfer->self;
        x->retries = true;
    }
    if (!sim->watched_count && !x->links[ROSTER_INTERRUPT])
        stop(sim, "the transaction would wait for ever: nothing that the test reads can wake it; "
                  "test a savevalue or a logic switch, or give the block an alternate exit");
    if (sim->personal) convoy_split(sim, x);
    for (int i = 0; i < sim->watched_count; i++) {
        if (roster_find(sim->watched[i], ROSTER_RETRY, x)) continue;
        roster_add(sim, sim->watched[i], ROSTER_RETRY, x);
        if (sim->watched[i] == &sim->traffic.clock_waiters) set_horizon(sim);
    }
    for (Link *link = x->links[ROSTER_RETRY]; link; link = link->next_of_transaction)
        link->roster->has_sleepers = true;
    sim->watched_count = 0;
    x->duties |= DUTY_RETRY;
    x->whereabouts = BLOCKED;
    if (!sim->personal) convoy_join(sim, x);
    return REST;
}

void move_resident(Simulation *sim, int from, int to) {
    BlockState *left = &sim->blocks[from], *entered = &sim->blocks[to];
    left->residents--;
    entered->residents++;
    wake(sim, &left->retry);
    wake(sim, &entered->retry);
}

void count_residents(Simulation *sim) {
    for (int i = 1; i <= sim->model->block_count; i++) sim->blocks[i].residents = 0;
    for (size_t i = 0; i < sim->traffic.fresh; i++) {
        const Transaction *x = pool_at(sim, i);
        sim->blocks[x->current].residents += x->number != 0;
    }
}

static void trace(Simulation *sim, const Transaction *x, int block) {
    const BlockOutline *outline = &sim->model->outline.blocks[block - 1];
    bool labelled = outline->name[0] > '9';
    journal(sim, "%14.6f  transaction %-6lld block %-4d line %-4d %s%s%s", sim->clock, (long long)x->number,
            block, outline->place.line, labelled ? outline->name : "", labelled ? " " : "", outline->verb);
}

void perform_duties(Simulation *sim, Transaction *x, int block) {
    if (x->duties & DUTY_TRIAL) {
        count_route(sim, sim->trial.transfer, sim->trial.exit, sim->trial.candidate);
        sim->watched_count = 0;
    }
    if (x->duties & DUTY_RETRY) {
        convoy_split(sim, x);
        roster_leave_all(sim, ROSTER_RETRY, x);
    }
    x->duties &= (uint8_t) ~(DUTY_TRIAL | DUTY_RETRY);
    if (x->duties & DUTY_BLOCK_STATE) move_resident(sim, x->current, block);
    if (!(x->duties & (DUTY_TRACE | DUTY_OBSERVED))) return;
    if (x->duties & DUTY_TRACE || sim->observer.trace) trace(sim, x, block);
    if (sim->steps_left > 0 && --sim->steps_left == 0) {
        sim->halted = sim->outranked = true;
        sim->fuel = -1;
    }
}
