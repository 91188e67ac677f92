#define INTERPRET interpret_any
#include "kernel/interpreter/loop.h"

int run_unlisted_block(Simulation *sim, Transaction *x, int self) {
    static int (*const functions[BLOCK_TYPE_COUNT])(Simulation * sim, Transaction * x, const Block *block) = {
#define X(type, verb, function, operators, operands, flags) function,
        BLOCKS(X)
#undef X
    };
    const Block *block = block_at(sim, self);
    return RUN_BLOCK(functions[block->type], sim, x, block);
}

/* Only the full interpreter can trace a model that does not ask for it. */
void run_engine(Simulation *sim) {
    if (sim->observer.trace || (!sim->engine && sim->model->uses))
        interpret_any(sim);
    else
        (sim->engine ? sim->engine->run : interpret_plain)(sim);
}
