/* Evaluating operands. Each operation is a function of the simulation and its own record. */
#pragma once

#include "kernel/directory.h"
#include "kernel/pool.h"
#include "kernel/scheduler.h"

typedef Value Evaluator(Simulation *sim, const Expr *expr);

/* Library code may be handed a native model's records too, and then interprets them. */
#ifdef NATIVE_MODEL_EXPRESSIONS
static Value (*const compiled[NATIVE_MODEL_EXPRESSIONS])(Simulation *sim);
#define EVALUATE_BRANCH(sim, expr) compiled[(expr)->serial](sim)
#else
extern Evaluator *const evaluators[OP_COUNT];
#define EVALUATE_BRANCH(sim, expr) evaluators[(expr)->op](sim, expr)
#endif

INLINE Value evaluate(Simulation *sim, const Expr *expr) {
    return likely(expr->op <= OP_KEYWORD) ? expr->value : EVALUATE_BRANCH(sim, expr);
}

INLINE Value specified(Simulation *sim, Value value) {
    if (unlikely(value.type == VALUE_UNSPECIFIED))
        stop(sim, "a value that is UNSPECIFIED is used as a number");
    return value;
}

INLINE double number_of(Simulation *sim, const Expr *expr) {
    return specified(sim, evaluate(sim, expr)).number;
}

INLINE double number_or(Simulation *sim, const Expr *expr, double otherwise) {
    return expr ? number_of(sim, expr) : otherwise;
}

INLINE int64_t whole(Simulation *sim, double number) {
    if (unlikely(!(fabs(number) < 0x1p53))) stop(sim, "%.15g is too large for a count or a number", number);
    return (int64_t)number;
}

/* Truncated, as every count, priority and entity number is. */
INLINE int64_t whole_or(Simulation *sim, const Expr *expr, int64_t otherwise) {
    return expr ? whole(sim, number_of(sim, expr)) : otherwise;
}

/* A number of units: 1 if omitted, never negative, and too small for any total to overflow. */
INLINE int64_t units_of(Simulation *sim, const Expr *expr) {
    if (likely(!expr)) return 1;
    int64_t units = whole(sim, number_of(sim, expr));
    if (unlikely(units < 0)) stop(sim, "the amount is negative: %lld", (long long)units);
    if (unlikely(units > INT32_MAX)) stop(sim, "the amount is too large: %lld", (long long)units);
    return units;
}

INLINE int priority_from(Simulation *sim, double number) {
    if (unlikely(!(fabs(number) <= INT32_MAX))) stop(sim, "%.15g is too large for a priority", number);
    return (int)number;
}

INLINE int block_numbered(Simulation *sim, double number) {
    if (unlikely(!(number >= 1 && number < sim->model->block_count + 1)))
        stop(sim, "there is no block %.15g: the model has blocks 1 to %d", trunc(number),
             sim->model->block_count);
    return (int)number;
}

/* A label is a constant that needs no check. */
INLINE int block_of(Simulation *sim, const Expr *expr) {
    return expr->op == OP_CONSTANT && expr->name ? expr->index : block_numbered(sim, number_of(sim, expr));
}

INLINE bool is_keyword(const Expr *expr, Keyword keyword) {
    return expr && expr->op == OP_KEYWORD && expr->index == (int)keyword;
}

INLINE void *entity_at(Simulation *sim, EntityKind kind, double number) {
    Entity *entity =
        likely(number >= 1 && number <= INT32_MAX) ? existing_entity(sim, kind, (int)number) : NULL;
    return likely(entity) ? entity : entity_numbered(sim, kind, number);
}

INLINE void *entity_of(Simulation *sim, EntityKind kind, const Expr *operand) {
    Entity *entity = sim->bound[operand->binding];
    if (likely(entity && operand->binding)) return entity;
    return operand->binding || operand->name ? select_entity(sim, kind, operand)
                                             : entity_at(sim, kind, number_of(sim, operand));
}

INLINE Transaction *subject_of(Simulation *sim) {
    if (unlikely(!sim->moving || sim->generating))
        stop(sim, "an attribute of a transaction is read, but no transaction is active");
    note_personal(sim);
    return sim->moving;
}

/* Until restore_subject, SNAs read the attributes of `other`. */
INLINE void lend_subject(Simulation *sim, Transaction *other) {
    sim->aside = sim->moving;
    sim->moving = other;
}

INLINE void restore_subject(Simulation *sim) {
    sim->moving = sim->aside;
    sim->aside = NULL;
}

INLINE Value parameter_value(Simulation *sim, const Transaction *x, const Parameter *parameter) {
    const Cell *cell = read_cell(x, parameter->cell);
    if (unlikely(!cell))
        stop(sim, "transaction %lld has no parameter %s; ASSIGN it first", (long long)x->number,
             label_of(sim, &parameter->entity).text);
    return (Value){cell->number, cell->type};
}

INLINE void set_parameter(Simulation *sim, Transaction *x, const Expr *operand, Value value) {
    const Parameter *parameter = entity_of(sim, KIND_PARAMETER, operand);
    write_cell(sim, x, parameter->cell, value);
}

INLINE bool holds(Keyword relation, double left, double right) {
    switch (relation) {
    case KEYWORD_NE: return left != right;
    case KEYWORD_G: return left > right;
    case KEYWORD_GE: return left >= right;
    case KEYWORD_L: return left < right;
    case KEYWORD_LE: return left <= right;
    default: return left == right;
    }
}

INLINE double finite_number(Simulation *sim, double number) {
    if (unlikely(!(fabs(number) <= __DBL_MAX__))) stop(sim, "the arithmetic overflows or has no real result");
    return number;
}

/* An integer if both operands are. One too large for 32 bits counts as real where that shows. */
INLINE Value arithmetic(Simulation *sim, Value left, Value right, double result) {
    return (Value){finite_number(sim, result), (left.type | right.type) ? VALUE_REAL : VALUE_INTEGER};
}

/* Recursion is bounded twice: by calls, for the user, and by open tree levels, for the C stack. */
enum { MOST_OPEN_LEVELS = 12000 };

__attribute__((noreturn, cold)) void SHARED(refuse_call)(Simulation *sim);

INLINE void enter_call(Simulation *sim, int height) {
    Replication *replication = &sim->replication;
    replication->height += height;
    if (unlikely(++replication->depth > sim->settings.limits.depth || replication->height > MOST_OPEN_LEVELS))
        refuse_call(sim);
    burn_fuel(sim);
}

INLINE void leave_call(Simulation *sim, int height) {
    sim->replication.depth--;
    sim->replication.height -= height;
}

/* Evaluates the expression of a variable, function, table or integration. */
Value SHARED(evaluate_definition)(Simulation *sim, const Definition *definition);
