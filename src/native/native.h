/* The native engine: the model, compiled for this machine. It gives the same bits as the interpreter. */
#pragma once

#include "kernel/replication.h"

typedef struct Native Native;

/* Does no work yet. `threads` is how many will simulate in this process. */
Native *native_new(const Model *model, int threads);

/* Ends a compilation that is under way. Free the Simulations that use the engine first. */
void native_free(Native *native);

/* For --engine native: waits for the engine. On failure returns NULL and sets `*fault`; free it with g_free.
 */
const Engine *native_require(Native *native, char **fault);

/* For --engine auto: the engine if it is ready and is the faster, else NULL. It starts a compilation once the
 * study looks long enough to repay one, and never waits for it. `share_done` is the part of the study known
 * to be finished, from 0 to 1. Any thread may call this, every few microseconds if it likes. */
const Engine *native_offer(Native *native, double share_done);
