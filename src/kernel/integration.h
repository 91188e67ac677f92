/* User variables that follow differential equations between events. */
#pragma once

#include "kernel/state.h"

void define_integration(Simulation *sim, const Command *command);

/* Integrates from the clock up to `target`, which may be infinite. True if a threshold was crossed first:
 * the clock is then at the crossing, and a new transaction is ready. */
bool integrate_until(Simulation *sim, double target);

void integrator_free(Simulation *sim);
