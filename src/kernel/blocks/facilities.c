#include "kernel/blocks/facilities.h"

#include "kernel/blocks/routing.h"

void check_claim(Simulation *sim, Transaction *x, const Facility *facility) {
    if (facility->unavailable) return;
    if (facility->owner == x)
        stop(sim, "the transaction already owns facility %s", label_of(sim, &facility->entity).text);
    if (roster_find(&facility->interrupt, ROSTER_INTERRUPT, x))
        stop(sim, "the transaction is preempted at facility %s, and must RELEASE or RETURN it first",
             label_of(sim, &facility->entity).text);
}

/* Takes a victim off an interrupt chain. Once it is on none, it goes on with what the preemption held up. */
static void end_preemption(Simulation *sim, Link *link) {
    Transaction *x = link->transaction;
    roster_remove(sim, ROSTER_INTERRUPT, link);
    if (is_preempted(x)) return;
    if (x->whereabouts == SUSPENDED)
        future_add(sim, x, sim->clock + x->residual);
    else if (x->whereabouts == HELD_BACK || (x->whereabouts == BLOCKED && x->retries))
        make_ready(sim, x);
}

void release_unowned(Simulation *sim, Transaction *x, Facility *facility) {
    Link *link = roster_find(&facility->interrupt, ROSTER_INTERRUPT, x);
    if (!link && !facility->owner)
        stop(sim, "facility %s is released, but nobody owns it", label_of(sim, &facility->entity).text);
    if (!link)
        stop(sim, "facility %s is released, but transaction %lld owns it",
             label_of(sim, &facility->entity).text, (long long)facility->owner->number);
    end_preemption(sim, link);
}

static Transaction *first_eligible(const Facility *facility, const Chain *chain) {
    if (facility->unavailable && !facility->waiters_carry_on) return NULL;
    Transaction *x = chain->head;
    while (x && facility->unavailable && !x->carries_on) x = x->next;
    return x;
}

static void restore(Simulation *sim, Facility *facility, Link *victim) {
    if (victim->was_removed && !sim->replication.warned_of_owner) {
        sim->replication.warned_of_owner = true;
        journal(
            sim,
            "warning: at clock %.6g facility %s goes back to transaction %lld, which FUNAVAIL sent away with "
            "RE; as in GPSS World it keeps its claim until it releases the facility",
            sim->clock, label_of(sim, &facility->entity).text, (long long)victim->transaction->number);
    }
    set_owner(facility, victim->transaction);
    end_preemption(sim, victim);
}

/* First the pending chain, then the latest victim, then the delay chain. */
void pass_contested(Simulation *sim, Facility *facility) {
    Transaction *waiter = first_eligible(facility, &facility->pending);
    Link *victim = waiter ? NULL : facility->interrupt.head;
    while (victim && facility->unavailable && !victim->carries_on) victim = victim->next;
    if (!waiter && !victim) waiter = first_eligible(facility, &facility->delay);
    int64_t busy = waiter || victim;
    if (busy != facility->busy.content) level_set(&facility->busy, sim->clock, busy);
    if (busy) facility->busy.max = 1;
    if (victim) restore(sim, facility, victim);
    if (!waiter) return;
    chain_remove(sim, waiter->chain, waiter);
    pass_to_waiter(sim, facility, waiter);
}

/* Stops the owner's ADVANCE, and sends it to `exit` if there is one. */
static void interrupt(Simulation *sim, Transaction *owner, const Expr *exit, const Expr *residual) {
    bool was_in_future = owner->whereabouts == IN_FUTURE;
    if (exit) {
        displace(sim, owner, block_of(sim, exit));
    } else if (was_in_future) {
        owner->residual = owner->due - sim->clock;
        future_remove(sim, owner);
        owner->whereabouts = SUSPENDED;
    }
    if (was_in_future && residual) set_parameter(sim, owner, residual, real_value(owner->residual));
}

static Link *evict_owner(Simulation *sim, Facility *facility, bool keeps_claim) {
    Transaction *owner = facility->owner;
    owner->owned--;
    facility->owner = NULL;
    return keeps_claim ? roster_add(sim, &facility->interrupt, ROSTER_INTERRUPT, owner) : NULL;
}

int run_preempt(Simulation *sim, Transaction *x, const Block *block) {
    Facility *facility = entity_of(sim, KIND_FACILITY, block->operands[A]);
    Transaction *owner = facility->owner;
    bool by_priority = block->operands[B] != NULL;
    if (!owner || facility->unavailable || (by_priority && x->priority <= owner->priority))
        return seize(sim, x, block, facility);
    check_claim(sim, x, facility);
    if (!by_priority && facility->interrupt.head)
        return refuse_onto(sim, x, block, &facility->entity, &facility->pending, 0);
    admit(sim, x, block);
    interrupt(sim, owner, block->operands[C], block->operands[D]);
    evict_owner(sim, facility, !block->operands[E]);
    set_owner(facility, x);
    facility->busy.entries++;
    changed(sim, &facility->entity);
    return block->next;
}

static void suspend_victims(Simulation *sim, Link *first, const Expr *mode, const Expr *exit) {
    for (Link *victim = first, *next; victim; victim = next) {
        next = victim->next;
        victim->carries_on = is_keyword(mode, KEYWORD_CO);
        if (exit) displace(sim, victim->transaction, block_of(sim, exit));
        if (is_keyword(mode, KEYWORD_RE)) end_preemption(sim, victim);
    }
}

static void suspend_waiters(Simulation *sim, const Chain *chain, bool carry_on, const Expr *exit) {
    for (Transaction *x = chain->head; carry_on && x; x = x->next) x->carries_on = true;
    while (exit && chain->head) displace(sim, chain->head, block_of(sim, exit));
}

int run_funavail(Simulation *sim, Transaction *x, const Block *block) {
    const Expr *const *operands = block->operands;
    admit(sim, x, block);
    Facility *facility = entity_of(sim, KIND_FACILITY, operands[A]);
    if (facility->unavailable) return block->next;
    facility->unavailable = true;
    /* The moving transaction may be among those sent elsewhere. */
    sim->own_exit = block->next;
    Link *earlier_victims = facility->interrupt.head;
    if (facility->owner) {
        bool continues = is_keyword(operands[B], KEYWORD_CO);
        if (!continues || operands[C]) interrupt(sim, facility->owner, operands[C], operands[D]);
        if (!continues) evict_owner(sim, facility, true)->was_removed = is_keyword(operands[B], KEYWORD_RE);
    }
    suspend_victims(sim, earlier_victims, operands[E], operands[F]);
    facility->waiters_carry_on = is_keyword(operands[G], KEYWORD_CO);
    suspend_waiters(sim, &facility->pending, facility->waiters_carry_on, operands[H]);
    suspend_waiters(sim, &facility->delay, facility->waiters_carry_on, operands[H]);
    if (!facility->owner) pass_contested(sim, facility);
    changed(sim, &facility->entity);
    return jump(sim, block, sim->own_exit);
}

int run_favail(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Facility *facility = entity_of(sim, KIND_FACILITY, block->operands[A]);
    if (!facility->unavailable) return block->next;
    facility->unavailable = false;
    if (!facility->owner) pass_contested(sim, facility);
    changed(sim, &facility->entity);
    return block->next;
}
