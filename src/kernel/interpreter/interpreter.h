/* The interpreter, and the choice between it and a compiled model. */
#pragma once

#include "kernel/state.h"

/* Moves transactions until the START is over or the engine is changed. */
void run_engine(Simulation *sim);

/* The loop of loop.h, for any model and for one that uses no costly feature. */
void interpret_any(Simulation *sim);
void interpret_plain(Simulation *sim);
