/* Delays that can be negative, which is an error stop. */
#include <math.h>

#include "lang/passes/passes.h"
#include "random/distributions.h"

/* A study is warned if it is expected to meet at least this many negative delays. */
static const double worrying_count = 0.01;
enum { USUAL_REPLICATIONS = 1000 };

/* Looks through a variable to its expression. */
static const Expr *source_of(const Expr *expr) {
    bool is_variable = expr && expr->op == OP_ATTRIBUTE && expr->index == SNA_V && expr->arguments[0]->name;
    const Expr *definition = is_variable ? node_of(expr->arguments[0])->symbol->variable : NULL;
    return definition ? definition : expr;
}

static bool known_parameters(const Expr *call, double parameters[MOST_PARAMETERS]) {
    if (!call || !is_distribution(call->op)) return false;
    for (int i = 1; i < call->count; i++)
        if (!known_number(call->arguments[i], &parameters[i - 1])) return false;
    return true;
}

/* Arrivals in a unit of time, or 0 if that is not known. */
static double arrival_rate(const Block *generate) {
    const Expr *interval = source_of(generate->operands[A]);
    double mean = 0, parameters[MOST_PARAMETERS] = {0};
    if (known_parameters(interval, parameters)) {
        if (interval->op == OP_EXPONENTIAL) mean = parameters[0] + parameters[1];
        if (interval->op == OP_UNIFORM) mean = (parameters[0] + parameters[1]) / 2;
        if (interval->op == OP_NORMAL) mean = parameters[0];
    }
    known_number(interval, &mean);
    return mean > 0 ? 1 / mean : 0;
}

static double termination_count(const Translation *t) {
    double total = 0;
    for (unsigned i = 0; i < t->commands->len; i++) {
        double count = 0;
        if (command_at(t, i)->type == COMMAND_START && known_number(command_at(t, i)->operands[A], &count))
            total += count;
    }
    return MAX(t->request->start ? (double)t->request->start : total, 1);
}

/* Roughly: each block is taken to be fed by the last GENERATE above it. */
static double run_length(const Translation *t, double count) {
    double rate = 0, counting_rate = 0;
    for (int number = 1; number <= block_count(t); number++) {
        const Block *block = nth_block(t, number);
        if (block->type == BLOCK_GENERATE) rate = arrival_rate(block);
        if (!counts_down(block)) continue;
        counting_rate += rate;
        rate = 0;
    }
    return t->request->until > 0 ? t->request->until : counting_rate > 0 ? count / counting_rate : 0;
}

static void warn_of_normal(Translation *t, const Block *block, double draws) {
    const Expr *delay = source_of(block->operands[A]);
    double parameters[MOST_PARAMETERS] = {0};
    if (!known_parameters(delay, parameters) || delay->op != OP_NORMAL || parameters[1] <= 0) return;
    double chance = erfc(parameters[0] / parameters[1] / G_SQRT2) / 2;
    double replications = t->request->replications ? (double)t->request->replications : USUAL_REPLICATIONS;
    if (chance * draws * replications >= worrying_count)
        warn_at(t, node_of(block->operands[A])->place,
                "use LOGNORMAL or GAMMA, or give --negative-delay redraw",
                "this Normal delay is negative once in %.0f draws, which is an error stop; %.0f "
                "replication%s make%s about %.0f",
                1 / chance, replications, replications > 1 ? "s" : "", replications > 1 ? "" : "s",
                draws * replications);
}

static void warn_of_spread(Translation *t, const Block *block) {
    const Expr *spread = block->operands[B];
    double mean = 0, half_range = 0;
    if (!spread) return;
    if (spread->op == OP_EXPONENTIAL)
        warn_at(t, node_of(spread)->place,
                "for an exponential time with mean m, write (Exponential(1,0,m)) as operand A",
                "only a bare FN in operand B multiplies A; this is a spread around A");
    if (t->request->mends_negative_delays || !known_number(block->operands[A], &mean) ||
        !known_number(spread, &half_range))
        return;
    if (half_range > mean)
        warn_at(t, node_of(spread)->place, decimal_comma_hint(t, block->operands, 2),
                "the spread is larger than the mean, so the time can be negative, which is an error stop");
}

void warn_of_delays(Translation *t) {
    double count = termination_count(t), length = run_length(t, count), draws = count;
    for (int number = 1; number <= block_count(t); number++) {
        const Block *block = nth_block(t, number);
        if (block->type == BLOCK_GENERATE) {
            double arrivals = arrival_rate(block) * length;
            draws = arrivals > 0 ? ceil(arrivals) : count;
        }
        if ((block->type != BLOCK_GENERATE && block->type != BLOCK_ADVANCE) || !t->reached[number]) continue;
        warn_of_spread(t, block);
        if (!t->request->mends_negative_delays) warn_of_normal(t, block, draws);
    }
}
