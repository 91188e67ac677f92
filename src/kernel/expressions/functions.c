/* FUNCTION entities. */
#include "kernel/expressions/attributes.h"
#include "kernel/expressions/sampling.h"

/* The first point whose x is at least the argument, or else the last. The search has no branch to mispredict.
 */
static int first_not_below(const double *x, int count, double argument) {
    int first = 0;
    for (int half; (half = count / 2) > 0; count -= half) first += half & -(x[first + half - 1] < argument);
    return first;
}

static double between(const double *y, int low, double share) {
    return y[low] + (y[low + 1] - y[low]) * share;
}

static Value interpolate(const FunctionPoints *points, double argument) {
    const double *x = points->fixed_x;
    int high = first_not_below(x, points->count, argument);
    if (high == 0 || argument >= x[high]) return real_value(points->fixed_y[high]);
    return real_value(between(points->fixed_y, high - 1, (argument - x[high - 1]) / (x[high] - x[high - 1])));
}

static const double *evaluate_x(Simulation *sim, Function *function) {
    const FunctionPoints *points = function->points;
    if (points->fixed_x) return points->fixed_x;
    for (int i = 0; i < points->count; i++) {
        function->x[i] = number_of(sim, points->x[i]);
        if (i > 0 && function->x[i] < function->x[i - 1])
            stop(sim, "the x values of function %s fall from %.15g to %.15g",
                 label_of(sim, &function->entity).text, function->x[i - 1], function->x[i]);
    }
    return function->x;
}

/* GPSS World samples by the alias method, which is not monotone in the random number. */
static Value sample_as_gpss_world(Simulation *sim, Function *function, const double *x, int generator) {
    const FunctionPoints *points = function->points;
    int count = points->count;
    Lehmer *lehmer = lehmer_for(sim, generator);
    AliasCell *cells = function->aliases;
    if (!cells || !points->fixed_x) {
        cells = function->aliases =
            heap_reserve(sim, &sim->replication.heap, cells, (size_t)count, sizeof(AliasCell));
        for (int i = 0; i < count; i++)
            cells[i].threshold =
                points->type == 'C' ? (i + 1 < count ? x[i + 1] : 1) - x[i] : x[i] - (i ? x[i - 1] : 0);
        lehmer_build_aliases(cells, count);
    }
    int cell = lehmer_choose(lehmer, cells, count);
    if (points->type != 'C') return evaluate(sim, points->y[cell]);
    double share = lehmer_variate(lehmer, VARIATE_UNIFORM);
    return real_value(cell + 1 < count ? between(points->fixed_y, cell, share) : points->fixed_y[cell]);
}

static Value look_up(Simulation *sim, const FunctionPoints *points, const double *x, double argument) {
    if (points->type == 'C') return interpolate(points, argument);
    return evaluate(sim, points->y[first_not_below(x, points->count, argument)]);
}

/* Searches for a whole batch overlap each other, where a single one would hold up the transaction. */
static void look_up_batch(Function *function, Stream *stream) {
    const FunctionPoints *points = function->points;
    for (int i = 0; i < stream->left; i++)
        stream->batch[i] = points->type == 'C'
                               ? interpolate(points, stream->batch[i]).number
                               : first_not_below(points->fixed_x, points->count, stream->batch[i]);
    function->sampled = stream;
}

/* By inversion, so that scenarios that share random numbers get similar values. */
static Value sample(Simulation *sim, Function *function) {
    const FunctionPoints *points = function->points;
    const Expr *random = function->argument.expr;
    int generator = generator_of(sim, random->arguments[0]);
    const double *x = evaluate_x(sim, function);
    if (unlikely(sim->settings.gpss_world_random)) return sample_as_gpss_world(sim, function, x, generator);
    double u = draw_at(sim, random->site, generator, VARIATE_UNIFORM, 0);
    Value value = look_up(sim, points, x, u);
    bool is_fixed = points->fixed_x && points->fixed_y;
    note_draw(sim, random->site, is_fixed ? value.number - points->mean : u - 0.5, 1);
    bool owns_stream =
        random->arguments[0]->op == OP_CONSTANT && random->site >= SITE_COMMANDS + VARIATE_COUNT;
    if (is_fixed && owns_stream) look_up_batch(function, &sim->streams[random->site]);
    return value;
}

static Value compute(Simulation *sim, Function *function) {
    const FunctionPoints *points = function->points;
    if (points->is_random) return sample(sim, function);
    double argument = specified(sim, evaluate_definition(sim, &function->argument)).number;
    if (points->type != 'L' && points->type != 'M')
        return look_up(sim, points, evaluate_x(sim, function), argument);
    if (!(argument >= 1 && argument < points->count + 1))
        stop(sim, "list function %s has no point %.15g: it has 1 to %d",
             label_of(sim, &function->entity).text, trunc(argument), points->count);
    return evaluate(sim, points->y[(int)argument - 1]);
}

Value compute_function(Simulation *sim, Function *function) {
    int height = function->argument.height;
    enter_call(sim, height);
    Value value = compute(sim, function);
    leave_call(sim, height);
    return value;
}
