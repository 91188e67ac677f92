/* User chains: LINK and UNLINK. */
#pragma once

#include "kernel/blocks/routing.h"

void SHARED(link_in_order)(Simulation *sim, Transaction *x, UserChain *chain, const Expr *order);
/* Unlinks up to `limit` members that meet the block's condition, and returns how many. */
int64_t SHARED(unlink_matching)(Simulation *sim, const Block *block, UserChain *chain, int64_t limit,
                                int destination);

INLINE int run_link(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    UserChain *chain = entity_of(sim, KIND_USERCHAIN, block->operands[A]);
    const Expr *order = block->operands[B];
    bool was_on = chain->indicator;
    chain->indicator = true;
    if (block->operands[C] && !was_on) return leave_unless(sim, block, C, true);
    count_route(sim, block, 0, block->number);
    if (order->op == OP_KEYWORD) {
        chain_insert_after(sim, &chain->members, is_keyword(order, KEYWORD_FIFO) ? chain->members.tail : NULL,
                           x);
        chain->order = UNORDERED;
    } else {
        link_in_order(sim, x, chain, order);
    }
    x->destination = block->next;
    level_raise(&chain->length, sim->clock, 1);
    changed(sim, &chain->entity);
    return REST;
}

/* A limit that is omitted or ALL is none. */
INLINE int64_t limit_of(Simulation *sim, const Expr *operand) {
    return !operand || operand->op == OP_KEYWORD ? INT64_MAX : units_of(sim, operand);
}

INLINE bool falls_short(int64_t count, int64_t limit) {
    return count == 0 || (limit != INT64_MAX && count < limit);
}

INLINE void unlink_member(Simulation *sim, UserChain *chain, Transaction *member, int destination) {
    chain_remove(sim, &chain->members, member);
    level_lower(&chain->length, sim->clock, 1);
    member->destination = destination;
    make_ready(sim, member);
}

INLINE int run_unlink(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    UserChain *chain = entity_of(sim, KIND_USERCHAIN, block->operands[A]);
    if (!chain->members.head) {
        chain->indicator = false;
        return leave_unless(sim, block, F, true);
    }
    const Expr *condition = block->operands[D];
    int destination = block_of(sim, block->operands[B]);
    int64_t limit = limit_of(sim, block->operands[C]), count = 0;
    if (condition && condition->op != OP_KEYWORD)
        count = unlink_matching(sim, block, chain, limit, destination);
    else
        for (; count < limit && chain->members.head; count++)
            unlink_member(sim, chain, condition ? chain->members.tail : chain->members.head, destination);
    if (count) changed(sim, &chain->entity);
    return leave_unless(sim, block, F, falls_short(count, limit));
}
