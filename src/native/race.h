/* A race between the engines. A large model whose blocks are all equally busy can run slower compiled, as
 * the processor can predict the kind of the next block but not its address. The engines take short turns,
 * and the one that gets through more work is kept. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    double started;
    atomic_long work[2]; /* by the interpreter, and compiled */
} Race;

/* Counts one equal share of work, and returns whether the next should be done compiled. */
bool race_step(Race *race, double time);
