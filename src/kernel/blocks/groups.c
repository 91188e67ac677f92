#include "kernel/blocks/groups.h"

#include <string.h>

#include "kernel/blocks/user_chains.h"

static Group *enter_group_block(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    return entity_of(sim, KIND_GROUP, block->operands[A]);
}

int run_join(Simulation *sim, Transaction *x, const Block *block) {
    Group *group = enter_group_block(sim, x, block);
    if (roster_find(&group->members, ROSTER_GROUP, x)) return block->next;
    roster_add(sim, &group->members, ROSTER_GROUP, x);
    changed(sim, &group->entity);
    return block->next;
}

int run_examine(Simulation *sim, Transaction *x, const Block *block) {
    Group *group = enter_group_block(sim, x, block);
    return leave_unless(sim, block, C, !roster_find(&group->members, ROSTER_GROUP, x));
}

/* NULL stands for the priority. */
static const Parameter *field_of(Simulation *sim, const Expr *operand) {
    return operand->op == OP_KEYWORD ? NULL : entity_of(sim, KIND_PARAMETER, operand);
}

static Value read_field(Simulation *sim, const Transaction *member, const Parameter *field) {
    return field ? parameter_value(sim, member, field) : integer_value(member->priority);
}

static void write_field(Simulation *sim, Transaction *member, const Parameter *field, Value value) {
    if (field) {
        write_cell(sim, member, field->cell, value);
    } else {
        member->priority = priority_from(sim, specified(sim, value).number);
        sim->outranked = true;
    }
    if (member->whereabouts == IN_CHAIN && member->chain->kind == CHAIN_USER)
        user_chain_of(member->chain)->order = UNORDERED;
}

/* Which members a block acts on. */
typedef struct {
    bool takes_any;
    const Parameter *field;
    Keyword relation;
    double reference;
} Filter;

static Filter filter_of(Simulation *sim, const Block *block, const Group *group, int operand) {
    if (!block->operands[operand]) return (Filter){.takes_any = true};
    Filter filter = {.field = field_of(sim, block->operands[operand]), .relation = block->mode};
    if (block->mode != KEYWORD_MIN && block->mode != KEYWORD_MAX) {
        filter.reference = number_or(sim, block->operands[operand + 1], 0);
        return filter;
    }
    filter.relation = KEYWORD_E;
    charge_search(sim, group->members.count);
    for (const Link *link = group->members.head; link; link = link->next) {
        double value = specified(sim, read_field(sim, link->transaction, filter.field)).number;
        if (!link->previous ||
            (block->mode == KEYWORD_MIN ? value < filter.reference : value > filter.reference))
            filter.reference = value;
    }
    return filter;
}

/* The first from `link` on that passes, or NULL. */
static Link *next_match(Simulation *sim, const Filter *filter, Link *link) {
    int64_t looks = 0;
    for (; link && !filter->takes_any; link = link->next, looks++) {
        double value = specified(sim, read_field(sim, link->transaction, filter->field)).number;
        if (holds(filter->relation, value, filter->reference)) break;
    }
    charge_search(sim, looks);
    return link;
}

int run_remove(Simulation *sim, Transaction *x, const Block *block) {
    Group *group = enter_group_block(sim, x, block);
    if (!block->operands[B] && !block->operands[D]) {
        Link *own = roster_find(&group->members, ROSTER_GROUP, x);
        if (own) roster_remove(sim, ROSTER_GROUP, own);
        return leave_unless(sim, block, F, !own);
    }
    int64_t limit = limit_of(sim, block->operands[B]), count = 0;
    Filter filter = filter_of(sim, block, group, D);
    for (Link *next = group->members.head, *link; count < limit && (link = next_match(sim, &filter, next));
         count++) {
        next = link->next;
        roster_remove(sim, ROSTER_GROUP, link);
    }
    return leave_unless(sim, block, F, falls_short(count, limit));
}

int run_alter(Simulation *sim, Transaction *x, const Block *block) {
    Group *group = enter_group_block(sim, x, block);
    int64_t limit = limit_of(sim, block->operands[B]), count = 0;
    const Parameter *field = field_of(sim, block->operands[C]);
    Value value = evaluate(sim, block->operands[D]);
    Filter filter = filter_of(sim, block, group, E);
    for (Link *link = group->members.head; count < limit && (link = next_match(sim, &filter, link));
         count++) {
        write_field(sim, link->transaction, field, value);
        link = link->next;
    }
    charge_search(sim, count);
    return leave_unless(sim, block, G, falls_short(count, limit));
}

int run_scan(Simulation *sim, Transaction *x, const Block *block) {
    Group *group = enter_group_block(sim, x, block);
    Filter filter = filter_of(sim, block, group, B);
    const Link *found = next_match(sim, &filter, group->members.head);
    if (found)
        set_parameter(sim, x, block->operands[E],
                      read_field(sim, found->transaction, field_of(sim, block->operands[D])));
    return leave_unless(sim, block, F, !found);
}

typedef struct {
    NumberGroup *group;
    uint64_t key;
    bool is_member;
} Membership;

static Membership look_up(Simulation *sim, Transaction *x, const Block *block, int operand) {
    admit(sim, x, block);
    Membership found = {.group = entity_of(sim, KIND_NUMBERS, block->operands[A])};
    double number = number_of(sim, block->operands[operand]) + 0.0;
    memcpy(&found.key, &number, sizeof found.key);
    found.is_member = map_find(&found.group->members, found.key) != NULL;
    return found;
}

int run_join_number(Simulation *sim, Transaction *x, const Block *block) {
    Membership found = look_up(sim, x, block, B);
    if (found.is_member) return block->next;
    map_add(sim, &sim->traffic.arena, &found.group->members, found.key, found.group);
    changed(sim, &found.group->entity);
    return block->next;
}

int run_examine_number(Simulation *sim, Transaction *x, const Block *block) {
    return leave_unless(sim, block, C, !look_up(sim, x, block, B).is_member);
}

int run_remove_number(Simulation *sim, Transaction *x, const Block *block) {
    Membership found = look_up(sim, x, block, C);
    if (found.is_member) {
        map_remove(&found.group->members, found.key);
        changed(sim, &found.group->entity);
    }
    return leave_unless(sim, block, F, !found.is_member);
}
