/* Arithmetic, names, matrices and procedure calls, and the declarations of all other operations. */
#pragma once

#include "kernel/expressions/attributes.h"
#include "kernel/expressions/procedures.h"
#include "kernel/expressions/sampling.h"
#include "kernel/expressions/strings.h"

Value SHARED(op_query)(Simulation *sim, const Expr *expr);
Value SHARED(op_open)(Simulation *sim, const Expr *expr);
Value SHARED(op_close)(Simulation *sim, const Expr *expr);
Value SHARED(op_read)(Simulation *sim, const Expr *expr);
Value SHARED(op_write)(Simulation *sim, const Expr *expr);
Value SHARED(op_seek)(Simulation *sim, const Expr *expr);
Value SHARED(op_typed_string)(Simulation *sim, const Expr *expr);
Value SHARED(op_docommand)(Simulation *sim, const Expr *expr);
Value SHARED(op_anova)(Simulation *sim, const Expr *expr);
Value SHARED(op_effects)(Simulation *sim, const Expr *expr);
Value SHARED(op_exit)(Simulation *sim, const Expr *expr);
Value SHARED(op_unavailable)(Simulation *sim, const Expr *expr);

INLINE Value op_constant(Simulation *sim UNUSED, const Expr *expr) { return expr->value; }

INLINE Value op_setting(Simulation *sim, const Expr *expr) {
    double number = sim->settings.settings[expr->index];
    bool is_real = sim->model->setting_ranges[expr->index] >= SETTING_FRACTION;
    return (Value){number, is_real || number != trunc(number) ? VALUE_REAL : VALUE_INTEGER};
}

INLINE Value op_name(Simulation *sim, const Expr *expr) {
    Value value = sim->names[expr->name].value;
    return unlikely(value.type == VALUE_UNREACHED) ? number_name(sim, expr->name) : value;
}

INLINE void assign_name(Simulation *sim, int name, Value value) {
    if (unlikely(!sim->names[name].freely_assigned)) assign_name_slowly(sim, name);
    sim->names[name].value = value;
}

INLINE Value op_local(Simulation *sim, const Expr *expr) { return sim->locals[expr->index]; }

INLINE Value *temporary_cell(Simulation *sim, const Expr *expr) {
    int dimensions = expr->count / 2, offset = 0;
#pragma GCC unroll 6
    for (int i = 0; i < dimensions; i++) {
        double index = number_of(sim, expr->arguments[i]),
               size = expr->arguments[dimensions + i]->value.number;
        if (unlikely(!(index >= 1 && index < size + 1)))
            stop(sim, "index %d of a temporary matrix is %.15g, outside 1 to %.15g", i + 1, trunc(index),
                 size);
        offset = offset * (int)size + (int)index - 1;
    }
    return &sim->locals[expr->index + offset];
}

INLINE Value op_cell(Simulation *sim, const Expr *expr) {
    if (expr->op == OP_LOCAL_CELL) return *temporary_cell(sim, expr);
    Matrix *matrix = entity_of(sim, KIND_MATRIX, expr->arguments[0]);
    note_read(sim, &matrix->entity.retry);
    return *matrix_cell(sim, matrix, expr->arguments + 1, expr->count - 1);
}

INLINE Value op_assign(Simulation *sim, const Expr *expr) {
    const Expr *target = expr->arguments[0];
    Value value = evaluate(sim, expr->arguments[1]);
    if (target->op == OP_LOCAL) {
        sim->locals[target->index] = value;
    } else if (target->op == OP_NAME) {
        assign_name(sim, target->name, value);
    } else if (target->op == OP_LOCAL_CELL) {
        *temporary_cell(sim, target) = value;
    } else {
        Matrix *matrix = entity_of(sim, KIND_MATRIX, target->arguments[0]);
        *matrix_cell(sim, matrix, target->arguments + 1, target->count - 1) = value;
        changed(sim, &matrix->entity);
    }
    return value;
}

INLINE double divisor(Simulation *sim, double number) {
    if (unlikely(number == 0)) stop(sim, "division by zero");
    return number;
}

INLINE double remainder_of(Simulation *sim, double number, double modulus) {
    if (unlikely(modulus < 1)) stop(sim, "the modulus after @ must be positive, not %.15g", trunc(modulus));
    if (unlikely(fabs(number) >= 0x1p63 || modulus >= 0x1p63)) return fmod(trunc(number), trunc(modulus));
    return (double)((int64_t)number % (int64_t)modulus);
}

INLINE double in_domain(Simulation *sim, const char *function, double number, bool valid) {
    if (unlikely(!valid)) stop(sim, "%s of %.15g has no value", function, number);
    return number;
}

/* The operands are evaluated in order into `left` and `right`, whose numbers are `a` and `b`. */
#define BINARY(function, result) \
    INLINE Value function(Simulation *sim, const Expr *expr) { \
        Value left = specified(sim, evaluate(sim, expr->arguments[0])); \
        Value right = specified(sim, evaluate(sim, expr->arguments[1])); \
        double a = left.number, b = right.number; \
        return result; \
    }

#define UNARY(function, result) \
    INLINE Value function(Simulation *sim, const Expr *expr) { \
        Value only = specified(sim, evaluate(sim, expr->arguments[0])); \
        double a = only.number; \
        return result; \
    }

/* Keeps the compiler from working out a library function itself, which it may round differently. */
INLINE double opaque(double number) {
    volatile double hidden = number;
    return hidden;
}

BINARY(op_add, arithmetic(sim, left, right, a + b))
BINARY(op_subtract, arithmetic(sim, left, right, a - b))
BINARY(op_multiply, arithmetic(sim, left, right, (a * b)))
BINARY(op_divide, real_value(finite_number(sim, a / divisor(sim, b))))
BINARY(op_quotient, integer_value(trunc(trunc(a) / divisor(sim, trunc(b))) + 0.0))
BINARY(op_remainder, integer_value(remainder_of(sim, a, b)))
BINARY(op_power, real_value(finite_number(sim, b == 2 ? a * a : pow(opaque(a), opaque(b)))))
BINARY(op_compare, integer_value(holds((Keyword)expr->index, a, b)))
BINARY(op_and, integer_value((a != 0) & (b != 0)))
BINARY(op_or, integer_value((a != 0) | (b != 0)))
UNARY(op_negate, arithmetic(sim, only, only, 0 - a))
UNARY(op_not, integer_value(a == 0))
UNARY(op_value, real_value(a))
UNARY(op_abs, real_value(fabs(a)))
UNARY(op_int, real_value(trunc(a) + 0.0))
UNARY(op_sqr, real_value(sqrt(in_domain(sim, "SQR", a, a >= 0))))
UNARY(op_log, real_value(log(opaque(in_domain(sim, "LOG", a, a > 0)))))
UNARY(op_exp, real_value(finite_number(sim, exp(opaque(a)))))
UNARY(op_atn, real_value(atan(opaque(a))))
UNARY(op_cos, real_value(cos(opaque(a))))
UNARY(op_sin, real_value(sin(opaque(a))))
UNARY(op_tan, real_value(tan(opaque(a))))
