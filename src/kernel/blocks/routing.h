/* Blocks that choose where a transaction goes next, and the counting of their decisions. */
#pragma once

#include "kernel/expressions/attributes.h"

/* The decisions of one site among computed destinations: a single one, or the range of a PICK. */
typedef struct Route {
    struct Route *next;
    int site, first, count;
    int64_t taken[];
} Route;

Route *SHARED(find_route)(Simulation *sim, int site, int first, int count);
int SHARED(run_displace)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_execute)(Simulation *sim, Transaction *x, const Block *block);

/* The block to try after the present candidate of a TRANSFER BOTH or ALL, or 0. */
int next_candidate(Simulation *sim);

INLINE Route *route_at(Simulation *sim, int site, int first, int count) {
    Route *last = sim->blocks[site].last_route;
    return last && last->first == first && last->count == count ? last : find_route(sim, site, first, count);
}

/* `exit` indexes Block.exits, where the block has them. */
INLINE void count_route(Simulation *sim, const Block *block, int exit, int destination) {
    if (block->exits[0])
        sim->blocks[block->number].taken[exit]++;
    else if (block->is_routing_site)
        route_at(sim, block->number, destination, 1)->taken[0]++;
}

/* A loop in no time has to jump back somewhere. */
INLINE int jump(Simulation *sim, const Block *block, int destination) {
    if (destination <= block->self) burn_fuel(sim);
    return destination;
}

INLINE int destination_of(Simulation *sim, const Block *block, const Expr *operand) {
    return operand ? block_of(sim, operand) : block->next;
}

INLINE int leave_for(Simulation *sim, const Block *block, int exit, int destination) {
    count_route(sim, block, exit, destination);
    return jump(sim, block, destination);
}

/* To the next block, or to the alternate exit in this operand if `diverted` and there is one. */
INLINE int leave_unless(Simulation *sim, const Block *block, int operand, bool diverted) {
    if (!block->operands[operand]) return block->next;
    if (diverted) return leave_for(sim, block, 1, block_of(sim, block->operands[operand]));
    count_route(sim, block, 0, block->next);
    return block->next;
}

INLINE int leave_by_b_or_c(Simulation *sim, const Block *block, bool by_c) {
    if (by_c) return leave_for(sim, block, 1, destination_of(sim, block, block->operands[C]));
    return leave_for(sim, block, 0, destination_of(sim, block, block->operands[B]));
}

INLINE int run_transfer(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    return leave_by_b_or_c(sim, block, false);
}

/* An integer counts thousandths, and so does a real above 1. */
INLINE double chance_of(Simulation *sim, const Block *block) {
    Value value = specified(sim, evaluate(sim, block->operands[A]));
    bool per_mille = value.type == VALUE_INTEGER || block->mode == KEYWORD_PER_MILLE || value.number > 1;
    double chance = per_mille ? value.number / 1000 : value.number;
    return chance < 0 ? 0 : chance > 1 ? 1 : chance;
}

/* Such a chance is multiplied out for the record, which rounds less than summing it. */
INLINE bool has_fixed_chance(const Block *block) {
    return block->operands[A]->op == OP_CONSTANT || block->operands[A]->op == OP_SETTING;
}

INLINE int run_transfer_fraction(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    double chance = chance_of(sim, block);
    bool by_c =
        chance > 0 && draw_at(sim, block->site, IMPLICIT(STREAM_TRANSFER), VARIATE_UNIFORM, 1000) < chance;
    if (chance > 0) note_draw(sim, block->site, by_c - chance, chance < 0.5 ? chance : 1 - chance);
    if (!block->exits[0]) sim->blocks[block->number].taken[by_c]++;
    if (!has_fixed_chance(block)) {
        sim->blocks[block->number].chance += chance;
        sim->blocks[block->number].variance += chance * (1 - chance);
    }
    return leave_by_b_or_c(sim, block, by_c);
}

INLINE int last_of_range(Simulation *sim, const Expr *operand, int first, int otherwise) {
    int last = operand ? block_of(sim, operand) : otherwise;
    if (unlikely(last < first))
        stop(sim, "the last block of the range, %d, comes before the first, %d", last, first);
    return last;
}

INLINE int run_transfer_pick(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int first = destination_of(sim, block, block->operands[B]);
    int count = last_of_range(sim, block->operands[C], first, block->next) - first + 1;
    int chosen = draw_below(sim, block->site, IMPLICIT(STREAM_TRANSFER), count);
    note_draw(sim, block->site, chosen - (count - 1) / 2.0, count > 1);
    route_at(sim, block->number, first, count)->taken[chosen]++;
    return jump(sim, block, first + chosen);
}

INLINE int transfer_by_attribute(Simulation *sim, Transaction *x, const Block *block, Attribute attribute) {
    admit(sim, x, block);
    double base = specified(sim, attribute_of(sim, attribute, block->operands[B])).number;
    return leave_for(sim, block, 0, block_numbered(sim, base + number_or(sim, block->operands[C], 0)));
}

INLINE int run_transfer_function(Simulation *sim, Transaction *x, const Block *block) {
    return transfer_by_attribute(sim, x, block, SNA_FN);
}

INLINE int run_transfer_parameter(Simulation *sim, Transaction *x, const Block *block) {
    return transfer_by_attribute(sim, x, block, SNA_P);
}

INLINE int run_transfer_subroutine(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int destination = destination_of(sim, block, block->operands[B]);
    set_parameter(sim, x, block->operands[C], integer_value(block->next - 1));
    return leave_for(sim, block, 0, destination);
}

INLINE int run_transfer_simultaneous(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    bool was_delayed = x->delayed;
    x->delayed = false;
    return leave_by_b_or_c(sim, block, was_delayed);
}

/* The decision is counted by the block that admits the transaction. */
INLINE int begin_trial(Simulation *sim, Transaction *x, const Block *block) {
    if (!x->retries) admit(sim, x, block);
    x->retries = sim->personal = false;
    burn_fuel(sim);
    sim->trial = (Trial){.transfer = block, .candidate = destination_of(sim, block, block->operands[B])};
    return sim->trial.candidate;
}

INLINE int run_transfer_both(Simulation *sim, Transaction *x, const Block *block) {
    int first = begin_trial(sim, x, block);
    x->duties |= DUTY_TRIAL;
    return first;
}

INLINE int run_transfer_all(Simulation *sim, Transaction *x, const Block *block) {
    int first = begin_trial(sim, x, block);
    int last = last_of_range(sim, block->operands[C], first, first);
    int64_t step = whole_or(sim, block->operands[D], 1);
    if (unlikely(step < 1 || (last - first) % step != 0))
        stop(sim, "steps of %lld do not lead from block %d to block %d", (long long)step, first, last);
    sim->trial.last = last;
    sim->trial.step = (int)step;
    x->duties |= DUTY_TRIAL;
    return first;
}

INLINE double compared_number(Simulation *sim, const Expr *operand) {
    Value value = evaluate(sim, operand);
    if (unlikely(value.type > VALUE_REAL))
        stop(sim, "TEST compares numbers, but got %s",
             value.type == VALUE_UNSPECIFIED ? "UNSPECIFIED" : "a string; use StringCompare or Value");
    return value.number;
}

/* Without an exit the block refuses, and the transaction waits on all that its test has read. */
INLINE void begin_test(Simulation *sim, const Transaction *x, const Block *block, int exit) {
    if (block->operands[exit]) return;
    sim->watching = true;
    if (!(x->duties & DUTY_TRIAL)) sim->personal = false;
}

INLINE int end_test(Simulation *sim, Transaction *x, const Block *block, int exit, bool passed) {
    if (!block->operands[exit]) {
        sim->watching = false;
        if (!passed) return refuse_until_change(sim, x);
        sim->watched_count = 0;
    }
    admit(sim, x, block);
    return leave_unless(sim, block, exit, !passed);
}

INLINE int run_test(Simulation *sim, Transaction *x, const Block *block) {
    begin_test(sim, x, block, C);
    double left = compared_number(sim, block->operands[A]);
    double right = compared_number(sim, block->operands[B]);
    return end_test(sim, x, block, C, holds(block->mode, left, right));
}

INLINE int run_gate(Simulation *sim, Transaction *x, const Block *block) {
    begin_test(sim, x, block, B);
    bool nonzero = attribute_of(sim, block->attribute, block->operands[A]).number != 0;
    return end_test(sim, x, block, B, nonzero == (block->mode == KEYWORD_NONZERO));
}

INLINE int run_loop(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    const Parameter *parameter = entity_of(sim, KIND_PARAMETER, block->operands[A]);
    Value passes = specified(sim, parameter_value(sim, x, parameter));
    write_cell(sim, x, parameter->cell, arithmetic(sim, passes, passes, passes.number - 1));
    return leave_unless(sim, block, B, passes.number - 1 > 0);
}
