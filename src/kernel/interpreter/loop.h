/* The interpreter's loop, as a function named INTERPRET. Each kind of block ends in a jump of its own to the
 * next one's code, which processors predict better than one shared switch. */
#pragma once

#include "kernel/blocks/all.h"
#include "kernel/interpreter/interpreter.h"

#ifdef INTERPRET
void INTERPRET(Simulation *sim) {
    static const void *const code[BLOCK_TYPE_COUNT] = {
#define X(type, verb, function, operators, operands, flags) &&at_##type,
        BLOCKS(X)
#undef X
    };
    const Block *const blocks = sim->model->blocks, *block;
    const int count = sim->model->block_count;
    Transaction *x;
    int next, following;
rest:
    x = next_to_move(sim);
    if (unlikely(!x)) return;
    next = x->destination;
jump:
    while (unlikely(next > count)) next = run_unlisted_block(sim, x, next);
    if (next == REST) goto rest;
    if (unlikely(next == HALT)) return;
    block = &blocks[next];
    goto *code[block->type];

#define X(kind, verb, function, operators, operands, flags) \
    at_##kind : following = block->next; \
    if (following <= REST) __builtin_unreachable(); \
    next = RUN_BLOCK(function, sim, x, block); \
    if (next == REST) goto rest; \
    if (next != following) goto jump; \
    block++; \
    goto *code[block->type];
    BLOCKS(X)
#undef X
}
#endif
