/* Chains: doubly linked lists of transactions. No operation costs more than the logarithm of the length. */
#pragma once

#include "kernel/state.h"

void SHARED(index_insert)(Simulation *sim, Chain *chain, Transaction *x);
void SHARED(index_remove)(Simulation *sim, Chain *chain, Transaction *x);

/* In a chain sorted by key, the last member whose key is at least `key`, or above it if `strictly`. */
Transaction *SHARED(chain_last_above)(Simulation *sim, Chain *chain, double key, bool strictly);

/* The first member whose demand is at most `room`, or NULL. */
Transaction *SHARED(chain_first_fit)(Simulation *sim, Chain *chain, int64_t room);

int64_t chain_length(const Chain *chain);

/* Only these features ask whether, or on which chain, a transaction waits. */
INLINE bool tracks_chains(void) { return USES(RETRY) || USES(PREEMPTION) || USES(LOOKUP) || USES(GROUPS); }

/* NULL for the head. */
INLINE Transaction *chain_before(const Chain *chain, const Transaction *x) {
    return x == chain->head ? NULL : x->previous;
}

/* A NULL `before` puts it at the head. */
INLINE void chain_insert_after(Simulation *sim, Chain *chain, Transaction *before, Transaction *x) {
    Transaction **link = before ? &before->next : &chain->head;
    Transaction *after = before == chain->tail ? NULL : *link;
    x->previous = before;
    x->next = after;
    *link = x;
    *(after ? &after->previous : &chain->tail) = x;
    if (tracks_chains()) {
        x->chain = chain;
        x->whereabouts = IN_CHAIN;
    }
    if (unlikely(chain->index)) index_insert(sim, chain, x);
}

INLINE void chain_append(Simulation *sim, Chain *chain, Transaction *x) {
    chain_insert_after(sim, chain, chain->tail, x);
}

/* Behind every member whose key is at least as large. */
INLINE void chain_insert_by_key(Simulation *sim, Chain *chain, Transaction *x, double key) {
    if (USES(ORDER)) x->key = key;
    if (USES(ORDER) && unlikely(chain->tail && chain->tail->key < key))
        chain_insert_after(sim, chain, chain_last_above(sim, chain, key, false), x);
    else
        chain_append(sim, chain, x);
}

INLINE void chain_unlink(Simulation *sim, Chain *chain, Transaction *x, Transaction *before) {
    Transaction *after = x->next;
    *(before ? &before->next : &chain->head) = after;
    chain->tail = after ? chain->tail : before;
    if (before && after) after->previous = before;
    if (tracks_chains()) x->whereabouts = AT_LARGE;
    if (unlikely(chain->index)) index_remove(sim, chain, x);
}

INLINE void chain_remove(Simulation *sim, Chain *chain, Transaction *x) {
    chain_unlink(sim, chain, x, chain_before(chain, x));
}

/* The chain must not be empty. */
INLINE Transaction *chain_pop(Simulation *sim, Chain *chain) {
    Transaction *x = chain->head;
    chain_unlink(sim, chain, x, NULL);
    return x;
}
