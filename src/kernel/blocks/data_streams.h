/* Data streams. A replication works on its own copy of any file that it changes. */
#pragma once

#include "kernel/state.h"

int SHARED(run_open)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_close)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_read)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_write)(Simulation *sim, Transaction *x, const Block *block);
int SHARED(run_seek)(Simulation *sim, Transaction *x, const Block *block);

/* Warns of lines that were written to a file which was never closed. */
void data_streams_finish(Simulation *sim);
