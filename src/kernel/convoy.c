#include "kernel/convoy.h"

#include "kernel/pool.h"
#include "kernel/scheduler.h"

/* Nothing can reach such a transaction while it is blocked. */
static bool is_out_of_reach(const Simulation *sim, const Transaction *x) {
    return !x->owned && !is_preempted(x) && !x->links[ROSTER_GROUP] && !(sim->model->uses & USES_LOOKUP);
}

/* The transaction that comes just before this one on all of its retry chains, and is on no other; or NULL. */
static Transaction *neighbour_of(const Transaction *x) {
    const Link *link = x->links[ROSTER_RETRY];
    Transaction *neighbour = link && link->previous ? link->previous->transaction : NULL;
    if (!neighbour) return NULL;
    const Link *other = neighbour->links[ROSTER_RETRY];
    for (; link && other; link = link->next_of_transaction, other = other->next_of_transaction)
        if (!link->previous || link->previous->transaction != neighbour) return NULL;
    return link || other ? NULL : neighbour;
}

/* The followers form a ring, held by its last. */
static Transaction *join_rings(Transaction *last, Transaction *last_of_added) {
    if (!last || !last_of_added) return last ? last : last_of_added;
    Transaction *first = last->next;
    last->next = last_of_added->next;
    last_of_added->next = first;
    return last_of_added;
}

void convoy_join(Simulation *sim, Transaction *x) {
    Transaction *leader = neighbour_of(x);
    if (!leader || leader->whereabouts != BLOCKED || leader->destination != x->destination ||
        leader->priority != x->priority || !is_out_of_reach(sim, leader) || !is_out_of_reach(sim, x))
        return;
    roster_leave_all(sim, ROSTER_RETRY, x);
    x->whereabouts = FOLLOWING;
    x->next = x;
    leader->last_follower = join_rings(join_rings(leader->last_follower, x), x->last_follower);
    x->last_follower = NULL;
    sim->traffic.has_convoys = true;
}

void convoy_split(Simulation *sim, Transaction *leader) {
    Transaction *last = leader->last_follower;
    if (!last) return;
    Transaction *first = last->next;
    last->next = first->next;
    first->last_follower = first == last ? NULL : last;
    leader->last_follower = NULL;
    for (Link *link = leader->links[ROSTER_RETRY]; link; link = link->next_of_transaction)
        roster_add_after(sim, link->roster, link, ROSTER_RETRY, first);
    first->key = first->priority;
    if (leader->whereabouts == BLOCKED)
        first->whereabouts = BLOCKED;
    else if (leader->whereabouts == IN_CHAIN)
        chain_insert_after(sim, &sim->traffic.current, leader, first);
    else
        put_ahead_of_peers(sim, first);
}

void convoys_dissolve(Simulation *sim) {
    for (size_t i = 0; sim->traffic.has_convoys && i < sim->traffic.fresh; i++) {
        for (Transaction *leader = pool_at(sim, i), *next; leader->last_follower; leader = next) {
            next = leader->last_follower->next;
            convoy_split(sim, leader);
        }
    }
    sim->traffic.has_convoys = false;
}
