/* The commands of a model, run in order. */
#pragma once

#include "kernel/state.h"

/* Runs the model's commands, and the START that the settings add to a model without one. */
void run_script(Simulation *sim);

void define_storage(Simulation *sim, const Command *command);
void define_table(Simulation *sim, const Command *command);
void define_matrix(Simulation *sim, const Command *command);
void define_function(Simulation *sim, const Command *command);
void define_variable(Simulation *sim, const Command *command);
void obey_equ(Simulation *sim, const Command *command);
void obey_initial(Simulation *sim, const Command *command);

/* Lets waiters into storages whose capacity was changed, and stops at one that now holds too much. */
void settle_storages(Simulation *sim);
