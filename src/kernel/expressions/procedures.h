/* PLUS procedures. */
#pragma once

#include "kernel/expressions/evaluate.h"

enum { STEP_DONE = -1, SMALL_FRAME = 16 };

/* Runs the body of the procedure with this index on the present frame. */
Value SHARED(run_procedure)(Simulation *sim, int index);

/* Returns the index of the next step, or STEP_DONE with `result` set. Both engines run every step through it.
 */
INLINE int run_step(Simulation *sim, const Step *step, Value *result) {
    sim->statement_place = step->place;
    if (step->type == STEP_JUMP) {
        burn_fuel(sim);
        return step->target;
    }
    Value value = step->expr ? evaluate(sim, step->expr) : integer_value(0);
    if (step->type == STEP_JUMP_UNLESS && specified(sim, value).number == 0) return step->target;
    if (step->type != STEP_RETURN) return step->number + 1;
    *result = value;
    return STEP_DONE;
}

INLINE Value op_call(Simulation *sim, const Expr *expr) {
    const Procedure *procedure = &sim->model->procedures[expr->index];
    Value small[SMALL_FRAME], *frame = small, *outer = sim->locals;
    if (unlikely(procedure->slot_count > SMALL_FRAME))
        frame = heap_resize(sim, &sim->replication.heap, NULL, (size_t)procedure->slot_count * sizeof(Value));
    note_personal(sim);
    enter_call(sim, procedure->height);
#pragma GCC unroll 16
    for (int i = 0; i < expr->count; i++) frame[i] = evaluate(sim, expr->arguments[i]);
    for (int i = expr->count; i < procedure->slot_count; i++) frame[i] = (Value){0, VALUE_UNSPECIFIED};
    Place caller = sim->statement_place;
    sim->locals = frame;
    Value result = run_procedure(sim, expr->index);
    sim->locals = outer;
    sim->statement_place = caller;
    leave_call(sim, procedure->height);
    if (unlikely(frame != small)) heap_free(sim, &sim->replication.heap, frame);
    return result;
}
