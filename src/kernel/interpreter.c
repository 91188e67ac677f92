#include "kernel/blocks/all.h"

INLINE int move(Simulation *sim, Transaction *x, int next) {
    do {
        const Block *block = block_at(sim, next);
        switch (block->type) {
#define X(type, verb, function, operators, operands, flags) \
    case BLOCK_##type: next = RUN_BLOCK(function, sim, x, block); break;
            BLOCKS(X) // NOLINT(bugprone-branch-clone): RETURN is RELEASE
#undef X
        default: __builtin_unreachable();
        }
    } while (next > REST);
    return next;
}

int interpret_transaction(Simulation *sim, Transaction *x, int next) { return move(sim, x, next); }

void interpret(Simulation *sim) {
    for (Transaction *x; (x = next_to_move(sim)) && move(sim, x, x->destination) != HALT;) continue;
}
