/* Rosters: lists that a transaction may be on several of at once. */
#pragma once

#include "kernel/state.h"

/* The transaction's link on this roster, or NULL. */
INLINE Link *roster_find(const Roster *roster, RosterKind kind, const Transaction *x) {
    Link *link = x->links[kind];
    while (link && link->roster != roster) link = link->next_of_transaction;
    return link;
}

/* A NULL `before` puts it at the head. */
Link *roster_add_after(Simulation *sim, Roster *roster, Link *before, RosterKind kind, Transaction *x);

/* An interrupt chain grows at its head, the others at their tails. */
Link *roster_add(Simulation *sim, Roster *roster, RosterKind kind, Transaction *x);
void roster_remove(Simulation *sim, RosterKind kind, Link *link);
void SHARED(roster_leave_all)(Simulation *sim, RosterKind kind, Transaction *x);
