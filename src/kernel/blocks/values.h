/* Blocks that set parameters, savevalues, matrix cells, switches and flags. */
#pragma once

#include "kernel/expressions/attributes.h"

int SHARED(run_integration)(Simulation *sim, Transaction *x, const Block *block);

/* What a store holds after the block's assignment, addition or subtraction. */
INLINE Value updated(Simulation *sim, const Block *block, Value old, Value value) {
    if (block->mode == KEYWORD_NONE) return value;
    double before = specified(sim, old).number, change = specified(sim, value).number;
    return arithmetic(sim, old, value, block->mode == KEYWORD_ADD ? before + change : before - change);
}

INLINE int run_assign(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    const Parameter *parameter = entity_of(sim, KIND_PARAMETER, block->operands[A]);
    Value value = evaluate(sim, block->operands[B]);
    if (block->operands[C]) {
        Value factor = specified(sim, attribute_of(sim, SNA_FN, block->operands[C]));
        value = arithmetic(sim, value, factor, specified(sim, value).number * factor.number);
    }
    const Cell *cell = block->mode == KEYWORD_NONE ? NULL : read_cell(x, parameter->cell);
    Value old = cell ? (Value){cell->number, cell->type} : integer_value(0);
    write_cell(sim, x, parameter->cell, updated(sim, block, old, value));
    return block->next;
}

INLINE int run_savevalue(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Savevalue *savevalue = entity_of(sim, KIND_SAVEVALUE, block->operands[A]);
    Value value = evaluate(sim, block->operands[B]);
    savevalue->value = updated(sim, block, savevalue->value, value);
    changed(sim, &savevalue->entity);
    return block->next;
}

INLINE int run_msavevalue(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Matrix *matrix = entity_of(sim, KIND_MATRIX, block->operands[A]);
    Value *cell = matrix_cell(sim, matrix, block->operands + B, 2);
    Value value = evaluate(sim, block->operands[D]);
    *cell = updated(sim, block, *cell, value);
    changed(sim, &matrix->entity);
    return block->next;
}

INLINE int run_logic(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    LogicSwitch *logic = entity_of(sim, KIND_SWITCH, block->operands[A]);
    bool was_set = logic->set;
    logic->set = block->mode == KEYWORD_I ? !was_set : block->mode == KEYWORD_S;
    if (logic->set != was_set) changed(sim, &logic->entity);
    return block->next;
}

INLINE int run_index(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Value base = specified(sim, attribute_of(sim, SNA_P, block->operands[A]));
    Value offset = specified(sim, evaluate(sim, block->operands[B]));
    const Parameter *first = entity_at(sim, KIND_PARAMETER, 1);
    write_cell(sim, x, first->cell, arithmetic(sim, base, offset, base.number + offset.number));
    return block->next;
}

INLINE int run_mark(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    if (block->operands[A])
        set_parameter(sim, x, block->operands[A], real_value(sim->clock));
    else
        x->mark = sim->clock;
    return block->next;
}

INLINE int run_plus(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Value value = evaluate(sim, block->operands[A]);
    if (block->operands[B]) set_parameter(sim, x, block->operands[B], value);
    return block->next;
}

INLINE int run_trace(Simulation *sim, Transaction *x, const Block *block) {
    x->duties |= DUTY_TRACE;
    admit(sim, x, block);
    return block->next;
}

INLINE int run_untrace(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    x->duties &= (uint8_t)~DUTY_TRACE;
    return block->next;
}
