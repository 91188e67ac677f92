#include "kernel/expressions/evaluate.h"

#include "kernel/expressions/operations.h"

Evaluator *const evaluators[OP_COUNT] = {
#define X(op, function, name, least, most) function,
    OPERATIONS(X)
#undef X
};

Value evaluate_definition(Simulation *sim, const Definition *definition) {
    enter_call(sim, definition->height);
    Value value = sim->engine && definition->root ? sim->engine->roots[definition->root](sim)
                                                  : evaluate(sim, definition->expr);
    leave_call(sim, definition->height);
    return value;
}

void refuse_call(Simulation *sim) {
    int depth = sim->replication.depth;
    stop(sim,
         "variables, functions or procedures call each other %d deep, so the recursion may have no end; %s",
         depth,
         depth > sim->settings.limits.depth ? "--max-depth raises the limit"
                                            : "that is all the stack allows, whatever --max-depth is");
}

Value op_unavailable(Simulation *sim, const Expr *expr UNUSED) {
    stop(sim,
         "RSM_FitSurfaceToData is not available, as its method is not published; use --sweep with --best");
}

Value op_exit(Simulation *sim, const Expr *expr UNUSED) {
    if (sim->replication.finishing) stop(sim, "Exit is called while the results are being read");
    longjmp(sim->escape, ESCAPE_EXIT);
}

Value op_query(Simulation *sim, const Expr *expr) {
    int64_t number = whole_or(sim, expr->arguments[0], 0);
    const Transaction *x = find_transaction(sim, number);
    if (expr->op == OP_QUERY_EXISTS) return integer_value(x != NULL);
    if (!x) stop(sim, "there is no transaction %lld", (long long)number);
    if (expr->op == OP_QUERY_PRIORITY) return integer_value(x->priority);
    if (expr->op == OP_QUERY_SET) return integer_value((double)x->assembly);
    if (expr->op == OP_QUERY_MARK) return real_value(x->mark);
    return parameter_value(sim, x, entity_of(sim, KIND_PARAMETER, expr->arguments[1]));
}
