#include "kernel/roster.h"

#include "kernel/scheduler.h"

Link *roster_add_after(Simulation *sim, Roster *roster, Link *before, RosterKind kind, Transaction *x) {
    Link *link = recycler_take(sim, &sim->traffic.links, &sim->traffic.arena, sizeof *link);
    *link = (Link){.next_of_transaction = x->links[kind], .transaction = x, .roster = roster};
    x->links[kind] = link;
    link->previous = before;
    link->next = before ? before->next : roster->head;
    *(link->previous ? &link->previous->next : &roster->head) = link;
    *(link->next ? &link->next->previous : &roster->tail) = link;
    roster->count++;
    return link;
}

Link *roster_add(Simulation *sim, Roster *roster, RosterKind kind, Transaction *x) {
    return roster_add_after(sim, roster, kind == ROSTER_INTERRUPT ? NULL : roster->tail, kind, x);
}

void roster_remove(Simulation *sim, RosterKind kind, Link *link) {
    Roster *roster = link->roster;
    *(link->previous ? &link->previous->next : &roster->head) = link->next;
    *(link->next ? &link->next->previous : &roster->tail) = link->previous;
    roster->count--;
    Link **own = &link->transaction->links[kind];
    while (*own != link) own = &(*own)->next_of_transaction;
    *own = link->next_of_transaction;
    recycler_give(&sim->traffic.links, link);
    /* A group's size and a facility's being interrupted can be waited for. */
    if (kind == ROSTER_GROUP) changed(sim, (Entity *)((char *)roster - offsetof(Group, members)));
    if (kind == ROSTER_INTERRUPT) changed(sim, (Entity *)((char *)roster - offsetof(Facility, interrupt)));
}

void roster_leave_all(Simulation *sim, RosterKind kind, Transaction *x) {
    while (x->links[kind]) roster_remove(sim, kind, x->links[kind]);
}
