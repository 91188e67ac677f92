/* System numeric attributes. */
#pragma once

#include "kernel/draws.h"
#include "kernel/expressions/evaluate.h"
#include "kernel/level.h"

Value SHARED(compute_function)(Simulation *sim, Function *function);
/* Whether block `number` holds another member of the transaction's assembly set. */
bool SHARED(holds_relative)(Simulation *sim, int number, const Transaction *x);

INLINE double table_deviation(const Table *table) {
    double count = table->all.count,
           spread = table->squares - ratio_or_zero(table->all.sum * table->all.sum, count);
    return count > 1 && spread > 0 ? sqrt(spread / (count - 1)) : 0;
}

INLINE Value count_value(int64_t count) { return integer_value((double)count); }

INLINE Value area_over(const Simulation *sim, const Level *level, double denominator) {
    return real_value(ratio_or_zero(level_area(level, sim->clock), denominator));
}

/* A batch of results holds the values of a continuous function, and the points of a discrete one. */
INLINE Value function_value(Simulation *sim, Function *function) {
    Stream *stream = function->sampled;
    if (!stream || unlikely(!stream->left)) return compute_function(sim, function);
    note_personal(sim);
    const FunctionPoints *points = function->points;
    double result = stream->batch[--stream->left];
    Value value = points->type == 'C' ? real_value(result) : points->y[(int)result]->value;
    note_draw(sim, function->argument.expr->site, value.number - points->mean, 1);
    return value;
}

INLINE Value variable_value(Simulation *sim, const Variable *variable, bool boolean) {
    if (unlikely(variable->is_boolean != boolean))
        stop(sim, "variable %s is %s", label_of(sim, &variable->entity).text,
             boolean ? "not a BVARIABLE: read it with V" : "a BVARIABLE: read it with BV");
    Value value = evaluate_definition(sim, &variable->definition);
    return boolean ? integer_value(specified(sim, value).number != 0) : value;
}

INLINE const Level *level_of(const void *entity, EntityKind kind) {
    return kind == KIND_FACILITY  ? &((const Facility *)entity)->busy
           : kind == KIND_STORAGE ? &((const Storage *)entity)->used
           : kind == KIND_QUEUE   ? &((const Queue *)entity)->length
                                  : &((const UserChain *)entity)->length;
}

/* For the classes whose kind has an Entity, but for MX. */
INLINE Value entity_attribute(Simulation *sim, Attribute attribute, void *entity) {
    const Facility *facility = entity;
    const Storage *storage = entity;
    const Table *table = entity;
    EntityKind kind = attribute_kind(attribute);
    const Level *level = level_of(entity, kind);
    double elapsed = sim->clock - sim->reset_time;
    if (kind != KIND_VARIABLE && kind != KIND_FUNCTION && kind != KIND_PARAMETER)
        note_read(sim, &((Entity *)entity)->retry);
    // clang-format off
    switch (attribute) {
    case SNA_F: case SNA_Q: case SNA_S: case SNA_CH: return count_value(level->content);
    case SNA_FC: case SNA_QC: case SNA_SC: case SNA_CC: return count_value(level->entries);
    case SNA_QM: case SNA_SM: case SNA_CM: return count_value(level_max(level));
    case SNA_QA: case SNA_SA: case SNA_CA: return area_over(sim, level, elapsed);
    case SNA_FT: case SNA_QT: case SNA_ST: case SNA_CT: return area_over(sim, level, (double)level->entries);
    case SNA_FR: return real_value(1000 * area_over(sim, level, elapsed).number);
    case SNA_FI: return integer_value(facility->interrupt.head != NULL);
    case SNA_FV: return integer_value(!facility->unavailable);
    case SNA_QZ: return count_value(((const Queue *)entity)->zeros);
    case SNA_QX: return area_over(sim, level, (double)(level->entries - ((const Queue *)entity)->zeros));
    case SNA_R: return count_value(storage->capacity - level->content);
    case SNA_SE: return integer_value(level->content == 0);
    case SNA_SF: return integer_value(level->content >= storage->capacity);
    case SNA_SV: return integer_value(!storage->unavailable);
    case SNA_SR: return real_value(1000 * area_over(sim, level, elapsed * (double)storage->capacity).number);
    case SNA_TC: return integer_value(table->all.count);
    case SNA_TB: return real_value(ratio_or_zero(table->all.sum, table->all.count));
    case SNA_TD: return real_value(table_deviation(table));
    case SNA_GN: return count_value(((const NumberGroup *)entity)->members.count);
    case SNA_GT: return count_value(((const Group *)entity)->members.count);
    case SNA_X: return ((const Savevalue *)entity)->value;
    case SNA_LS: return integer_value(((const LogicSwitch *)entity)->set);
    case SNA_FN: return function_value(sim, entity);
    case SNA_V: case SNA_BV: return variable_value(sim, entity, attribute == SNA_BV);
    case SNA_MP:
        note_read(sim, &sim->traffic.clock_waiters);
        return real_value(sim->clock - specified(sim, parameter_value(sim, subject_of(sim), entity)).number);
    default: return parameter_value(sim, subject_of(sim), entity);
    }
    // clang-format on
}

INLINE Value block_attribute(Simulation *sim, Attribute attribute, int number) {
    BlockState *state = &sim->blocks[number];
    note_read(sim, &state->retry);
    if (attribute == SNA_MB) return integer_value(holds_relative(sim, number, subject_of(sim)));
    return count_value(attribute == SNA_N ? state->entries : state->residents);
}

INLINE Value whole_word_attribute(Simulation *sim, Attribute attribute) {
    if (attribute == SNA_AC1 || attribute == SNA_C1 || attribute == SNA_M1 || attribute == SNA_TG1)
        note_read(sim, &sim->traffic.clock_waiters);
    switch (attribute) {
    case SNA_AC1: return real_value(sim->clock);
    case SNA_C1: return real_value(sim->clock - sim->reset_time);
    case SNA_TG1: return count_value(sim->termination_count);
    case SNA_XN1: return count_value(subject_of(sim)->number);
    case SNA_A1: return count_value(subject_of(sim)->assembly);
    case SNA_PR: return integer_value(subject_of(sim)->priority);
    case SNA_M1: return real_value(sim->clock - subject_of(sim)->mark);
    default: return integer_value(INT32_MAX); /* Z1: a result must not depend on the machine's free memory */
    }
}

INLINE Value attribute_of(Simulation *sim, Attribute attribute, const Expr *selector) {
    EntityKind kind = attribute_kind(attribute);
    if (kind == KIND_BLOCK) return block_attribute(sim, attribute, block_of(sim, selector));
    return entity_attribute(sim, attribute, entity_of(sim, kind, selector));
}

INLINE Value op_attribute(Simulation *sim, const Expr *expr) {
    if (!expr->count) return whole_word_attribute(sim, (Attribute)expr->index);
    return attribute_of(sim, (Attribute)expr->index, expr->arguments[0]);
}

/* The commonest classes are operations of their own, which saves the interpreter a second dispatch. */
INLINE Value op_parameter(Simulation *sim, const Expr *expr) {
    return attribute_of(sim, SNA_P, expr->arguments[0]);
}
INLINE Value op_savevalue(Simulation *sim, const Expr *expr) {
    return attribute_of(sim, SNA_X, expr->arguments[0]);
}
INLINE Value op_function(Simulation *sim, const Expr *expr) {
    return attribute_of(sim, SNA_FN, expr->arguments[0]);
}

/* The cell for the indices `indices[0..count)`; further dimensions are taken as 1. */
INLINE Value *matrix_cell(Simulation *sim, Matrix *matrix, const Expr *const *indices, int count) {
    if (unlikely(count > matrix->dimensions))
        stop(sim, "matrix %s has only %d dimensions", label_of(sim, &matrix->entity).text,
             matrix->dimensions);
    size_t offset = 0;
#pragma GCC unroll 6
    for (int i = 0; i < MOST_DIMENSIONS; i++) {
        if (i == count) break;
        double index = number_of(sim, indices[i]);
        if (unlikely(!(index >= 1 && index < matrix->sizes[i] + 1.0)))
            stop(sim, "index %d of matrix %s is %.15g, outside 1 to %d", i + 1,
                 label_of(sim, &matrix->entity).text, trunc(index), matrix->sizes[i]);
        offset += (size_t)((int)index - 1) * matrix->strides[i];
    }
    return &matrix->cells[offset];
}
