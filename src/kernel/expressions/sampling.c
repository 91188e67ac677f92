#include "kernel/expressions/sampling.h"

#include <stdio.h>

#include "random/distributions.h"

typedef struct {
    Simulation *sim;
    int site, generator;
} DrawContext;

static double site_uniform(void *context) {
    const DrawContext *at = context;
    double u;
    do u = draw_at(at->sim, at->site, at->generator, VARIATE_UNIFORM, 0);
    while (unlikely(u == 0));
    return u;
}

static _Noreturn void refuse(Simulation *sim, const Expr *call, const double *parameters, const char *fault) {
    char listed[32 * MOST_PARAMETERS] = "";
    for (int i = 0, length = 0; i < call->count - 1; i++)
        length += snprintf(listed + length, sizeof listed - (size_t)length, ",%.15g", parameters[i]);
    stop(sim, "%s(stream%s): %s", distribution_info[call->index].name, listed, fault);
}

void refuse_parameters(Simulation *sim, const Expr *call, double first, double second) {
    const double parameters[MOST_PARAMETERS] = {first, second};
    const char *fault = distribution_fault((Distribution)call->index, parameters);
    refuse(sim, call, parameters, fault ? fault : "the parameters are too large");
}

Value op_distribution(Simulation *sim, const Expr *expr) {
    Distribution distribution = (Distribution)expr->index;
    DrawContext context = {sim, expr->site, generator_of(sim, expr->arguments[0])};
    double parameters[MOST_PARAMETERS] = {0};
    for (int i = 1; i < expr->count; i++) parameters[i - 1] = number_of(sim, expr->arguments[i]);
    const char *fault = distribution_fault(distribution, parameters);
    if (fault) refuse(sim, expr, parameters, fault);
    UniformSource source = {site_uniform, &context,
                            sim->settings.gpss_world_random ? lehmer_for(sim, context.generator) : NULL};
    Sample sample = distribution_sample(distribution, &source, parameters);
    note_draw(sim, expr->site, sample.centred, 1);
    return (Value){finite_number(sim, sample.value),
                   distribution_info[distribution].flags & DISTRIBUTION_INTEGER ? VALUE_INTEGER : VALUE_REAL};
}
