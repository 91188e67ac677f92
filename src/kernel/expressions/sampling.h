/* Operations that draw random numbers. */
#pragma once

#include "kernel/draws.h"
#include "kernel/expressions/evaluate.h"

Value SHARED(op_distribution)(Simulation *sim, const Expr *expr);
__attribute__((noreturn, cold)) void SHARED(refuse_parameters)(Simulation *sim, const Expr *call,
                                                               double first, double second);

/* Every draw in an expression starts here. */
INLINE int generator_of(Simulation *sim, const Expr *expr) {
    note_personal(sim);
    double number = number_of(sim, expr);
    if (unlikely(!(number >= 1 && number <= INT32_MAX)))
        stop(sim, "a random number stream must be numbered from 1 to %d, not %.15g", INT32_MAX, number);
    return (int)number;
}

INLINE Value op_random(Simulation *sim, const Expr *expr) {
    int number = draw_below(sim, expr->site, generator_of(sim, expr->arguments[0]), 1000);
    note_draw(sim, expr->site, number - 499.5, 1);
    return integer_value(number);
}

/* A location and a scale; for the uniform, the two ends. */
INLINE Value scaled_draw(Simulation *sim, const Expr *expr, Variate variate) {
    int generator = generator_of(sim, expr->arguments[0]);
    double first = number_of(sim, expr->arguments[1]);
    double second = number_of(sim, expr->arguments[2]);
    double scale = variate == VARIATE_UNIFORM ? second - first : second;
    if (unlikely(!(scale > 0 && scale < 1e300 && fabs(first) < 1e300)))
        refuse_parameters(sim, expr, first, second);
    double scaled = scale * draw(sim, expr->site, generator, variate);
    return real_value(first == 0 ? scaled : first + scaled);
}

INLINE Value op_exponential(Simulation *sim, const Expr *expr) {
    return scaled_draw(sim, expr, VARIATE_EXPONENTIAL);
}
INLINE Value op_normal(Simulation *sim, const Expr *expr) { return scaled_draw(sim, expr, VARIATE_NORMAL); }
INLINE Value op_uniform(Simulation *sim, const Expr *expr) { return scaled_draw(sim, expr, VARIATE_UNIFORM); }
