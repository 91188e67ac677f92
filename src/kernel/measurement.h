/* Where measuring starts over: the end of a warm-up, RESET and CLEAR. */
#pragma once

#include "kernel/state.h"

/* Metrics start from now, while every SNA stays as it is. */
void open_window(Simulation *sim);

void reset_statistics(Simulation *sim);

/* Removes every transaction and winds the clock back, leaving the entities alone. */
void clear_traffic(Simulation *sim);

/* All of CLEAR but the priming of the GENERATE blocks. */
void clear_simulation(Simulation *sim, bool clears_values);

void empty_table(Table *table);
