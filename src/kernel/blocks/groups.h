/* Groups of transactions and of numbers. */
#pragma once

#include "kernel/state.h"

int SHARED(run_join)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_examine)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_remove)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_alter)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_scan)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_join_number)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_examine_number)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_remove_number)(Simulation *sim, Transaction *x, const Block *block);
