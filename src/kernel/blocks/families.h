/* Assembly sets: SPLIT, ADOPT, and the blocks where relatives wait for each other. */
#pragma once

#include "kernel/blocks/routing.h"

int SHARED(run_assemble)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_gather)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_match)(Simulation *sim, Transaction *x, const Block *block);

/* A member has just been taken off this match chain. */
void note_displaced_relative(Simulation *sim, Chain *chain);

INLINE Transaction *copy_of(Simulation *sim, const Transaction *parent) {
    Transaction *copy = new_transaction(sim, priority_of(parent));
    copy->assembly = parent->assembly;
    copy->mark = parent->mark;
    copy->current = parent->current;
    copy->duties |= parent->duties & DUTY_TRACE;
    if (USES(BLOCK_STATE) && copy->duties & DUTY_BLOCK_STATE) move_resident(sim, 0, copy->current);
    copy_parameters(sim, copy, parent);
    return copy;
}

INLINE int run_split(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int64_t count = units_of(sim, block->operands[A]);
    const Parameter *numbering =
        block->operands[C] ? entity_of(sim, KIND_PARAMETER, block->operands[C]) : NULL;
    const Cell *cell = numbering ? read_cell(x, numbering->cell) : NULL;
    Value base = cell ? specified(sim, (Value){cell->number, cell->type}) : integer_value(0);
    if (numbering) write_cell(sim, x, numbering->cell, arithmetic(sim, base, base, base.number + 1));
    for (int64_t i = 0; i < count; i++) {
        Transaction *copy = copy_of(sim, x);
        if (numbering)
            write_cell(sim, copy, numbering->cell, arithmetic(sim, base, base, base.number + 2 + (double)i));
        lend_subject(sim, copy);
        copy->destination = destination_of(sim, block, block->operands[B]);
        restore_subject(sim);
        make_ready(sim, copy);
    }

    return block->next;
}

INLINE int run_adopt(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    double assembly = number_of(sim, block->operands[A]);
    if (unlikely(!(assembly >= 1 && assembly < 0x1p43)))
        stop(sim, "an assembly set must be numbered from 1 to 2^43, not %.15g", assembly);
    x->assembly = (int64_t)assembly;
    return block->next;
}
