/* A change wakes every member of a retry chain, yet most will repeat the same test and fail the same way.
 * So neighbours that are blocked alike form a convoy. Only its leader is on the retry chains and the current
 * chain; the followers stand, unlisted, right behind it on each. If the leader fails a test that does not
 * depend on who takes it, they all have. Otherwise the first follower takes over the rest. No result depends
 * on whether convoys form. */
#pragma once

#include "kernel/state.h"

/* Joins a transaction that has just failed such a test, and its followers, to its neighbour if it can. */
void convoy_join(Simulation *sim, Transaction *x);

/* Lists the first follower, if there is one, behind the leader, and gives it the others. */
void convoy_split(Simulation *sim, Transaction *leader);

/* Lists every follower, for code that reads the chains. */
void convoys_dissolve(Simulation *sim);
