/* Every block and operation: all that an engine needs. */
#pragma once

#include "kernel/blocks/data_streams.h"
#include "kernel/blocks/facilities.h"
#include "kernel/blocks/families.h"
#include "kernel/blocks/groups.h"
#include "kernel/blocks/queues.h"
#include "kernel/blocks/routing.h"
#include "kernel/blocks/searches.h"
#include "kernel/blocks/storages.h"
#include "kernel/blocks/time.h"
#include "kernel/blocks/user_chains.h"
#include "kernel/blocks/values.h"
#include "kernel/expressions/operations.h"

/* Interprets blocks from `next` on until the transaction rests. Returns REST or HALT. */
int SHARED(interpret_transaction)(Simulation *sim, Transaction *x, int next);

/* The interpreter's Engine.run. */
void interpret(Simulation *sim);
