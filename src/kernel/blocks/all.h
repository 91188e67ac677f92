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

/* Runs one block that is not among the model's own: a stand-in, or the end. */
int SHARED(run_unlisted_block)(Simulation *sim, Transaction *x, int self);
