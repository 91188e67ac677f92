/* Handing a replication's statistics to the observer. */
#pragma once

#include "kernel/state.h"

void record_report(Simulation *sim, bool is_final);

/* Also sets the time of the next probe. */
void record_probe(Simulation *sim);
