#include "kernel/blocks/user_chains.h"

static double number_for(Simulation *sim, Transaction *member, const Expr *expr) {
    lend_subject(sim, member);
    double number = number_of(sim, expr);
    restore_subject(sim);
    return number;
}

static int lasting_order(Simulation *sim, const Expr *order) {
    if (order->op == OP_ATTRIBUTE)
        return order->index == SNA_PR ? BY_PRIORITY : order->index == SNA_M1 ? BY_TRANSIT_TIME : UNORDERED;
    if (order->op != OP_PARAMETER || !order->arguments[0]->binding) return UNORDERED;
    return BY_PARAMETER + ((Parameter *)entity_of(sim, KIND_PARAMETER, order->arguments[0]))->cell;
}

/* A parameter sorts upwards, and anything else downwards. */
void link_in_order(Simulation *sim, Transaction *x, UserChain *chain, const Expr *order) {
    double sign = order->op == OP_PARAMETER ? -1 : 1, key = sign * number_of(sim, order);
    int lasting = lasting_order(sim, order);
    chain->order = !chain->members.head || chain->order == lasting ? lasting : UNORDERED;
    if (chain->order != UNORDERED) {
        chain_insert_by_key(sim, &chain->members, x, lasting == BY_TRANSIT_TIME ? -x->mark : key);
        return;
    }
    Transaction *member = chain->members.head;
    int64_t looks = 0;
    for (; member && sign * number_for(sim, member, order) >= key; looks++) member = member->next;
    charge_search(sim, looks);
    chain_insert_after(sim, &chain->members,
                       member ? chain_before(&chain->members, member) : chain->members.tail, x);
}

static bool member_matches(Simulation *sim, const Block *block, Transaction *member, double reference) {
    const Expr *condition = block->operands[D];
    if (condition->op == OP_ATTRIBUTE && condition->index == SNA_BV)
        return number_for(sim, member, condition) != 0;
    lend_subject(sim, member);
    const Parameter *parameter = entity_of(sim, KIND_PARAMETER, condition);
    restore_subject(sim);
    if (!block->operands[E]) reference = specified(sim, parameter_value(sim, sim->moving, parameter)).number;
    return holds(block->mode, specified(sim, parameter_value(sim, member, parameter)).number, reference);
}

int64_t unlink_matching(Simulation *sim, const Block *block, UserChain *chain, int64_t limit,
                        int destination) {
    double reference = number_or(sim, block->operands[E], 0);
    int64_t count = 0, looks = 0;
    for (Transaction *member = chain->members.head, *next; member && count < limit; member = next, looks++) {
        next = member->next;
        if (!member_matches(sim, block, member, reference)) continue;
        unlink_member(sim, chain, member, destination);
        count++;
    }
    charge_search(sim, looks);
    return count;
}
