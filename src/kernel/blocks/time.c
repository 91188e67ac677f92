#include "kernel/blocks/time.h"

enum { MOST_REDRAWS = 1000 };

double mend_negative_interval(Simulation *sim, const Block *block, double interval) {
    if (sim->settings.negative_delay == NEGATIVE_DELAY_STOP)
        stop(
            sim,
            "the delay is negative: %.6g; --negative-delay zero or redraw would go on, and count such delays",
            interval);
    sim->blocks[block->number].negative_delays++;
    if (sim->settings.negative_delay == NEGATIVE_DELAY_ZERO) return 0;
    for (int i = 0; i < MOST_REDRAWS; i++) {
        interval =
            drawn_interval(sim, block, block->type == BLOCK_GENERATE ? STREAM_GENERATE : STREAM_ADVANCE);
        if (interval >= 0) return interval;
    }
    stop(sim, "the delay is still negative after %d more draws: %.6g", MOST_REDRAWS, interval);
}

int advance_preempted(Simulation *sim, Transaction *x, const Block *block) {
    if (interval_of(sim, block, STREAM_ADVANCE) == 0) {
        admit(sim, x, block);
        return block->next;
    }
    if (x->duties & DUTY_TRIAL) return refuse_until_change(sim, x);
    x->delayed = true;
    x->whereabouts = HELD_BACK;
    return REST;
}

int count_runs_out(Simulation *sim) {
    if (sim->steps_left > 0) return REST;
    if (sim->until_due < INFINITY) {
        sim->replication.count_ran_out |= sim->clock < sim->until_due;
        return REST;
    }
    sim->halted = true;
    return HALT;
}

int run_off_the_end(Simulation *sim, Transaction *x UNUSED, const Block *block UNUSED) {
    stop(sim, "the transaction runs past the last block; end its path with TERMINATE or TRANSFER");
}

void prime_generates(Simulation *sim) {
    const Model *model = sim->model;
    Place command = sim->command_place, statement = sim->statement_place;
    sim->statement_place = (Place){0};
    sim->traffic.primed = true;
    for (int i = 0; i < model->generate_count; i++) {
        sim->command_place = model->outline.blocks[model->generates[i] - 1].place;
        schedule_arrival(sim, &model->blocks[model->generates[i]], sim->clock, true);
    }
    sim->command_place = command;
    sim->statement_place = statement;
}
