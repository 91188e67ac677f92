/* Searches in chains. A long chain gets a treap (Seidel and Aragon 1996) whose in-order is the chain's
 * order, so it serves whatever the members are sorted by. */
#include "kernel/chain.h"

enum { LONGEST_WALK = 24, LEFT = 0, RIGHT = 1 };

typedef struct IndexNode {
    struct IndexNode *parent, *child[2];
    Transaction *transaction;
    double key;
    int64_t demand, least_demand; /* its own, and the least in its subtree */
} IndexNode;

/* Only the tree's shape depends on it, so the address will do as a source of randomness. */
static uint64_t rank(const IndexNode *node) {
    uint64_t word = (uintptr_t)node * 0x9e3779b97f4a7c15;
    return (word ^ word >> 29) * 0xbf58476d1ce4e5b9;
}

/* Returns whether anything changed. */
static bool update(IndexNode *node) {
    int64_t least = node->demand, old = node->least_demand;
    for (int side = LEFT; side <= RIGHT; side++)
        if (node->child[side] && node->child[side]->least_demand < least)
            least = node->child[side]->least_demand;
    node->least_demand = least;
    return least != old;
}

static void update_upwards(IndexNode *node) {
    while (node && update(node)) node = node->parent;
}

static void replace(Chain *chain, const IndexNode *old, IndexNode *node) {
    IndexNode *parent = old->parent;
    *(parent ? &parent->child[parent->child[RIGHT] == old] : &chain->index) = node;
    if (node) node->parent = parent;
}

static void rotate_up(Chain *chain, IndexNode *node) {
    IndexNode *parent = node->parent;
    int side = parent->child[RIGHT] == node;
    replace(chain, parent, node);
    parent->child[side] = node->child[!side];
    if (parent->child[side]) parent->child[side]->parent = parent;
    node->child[!side] = parent;
    parent->parent = node;
    update(parent);
    update(node);
}

/* Of two neighbours in order, one always has a free child on the side that faces the other. */
void index_insert(Simulation *sim, Chain *chain, Transaction *x) {
    IndexNode *node = recycler_take(sim, &sim->traffic.index_nodes, &sim->traffic.arena, sizeof *node);
    *node = (IndexNode){.transaction = x, .key = x->key, .demand = x->demand, .least_demand = x->demand};
    x->index_node = node;
    if (!chain->index) {
        chain->index = node;
        return;
    }
    int side = chain_before(chain, x) && !x->previous->index_node->child[RIGHT] ? RIGHT : LEFT;
    node->parent = (side == RIGHT ? x->previous : x->next)->index_node;
    node->parent->child[side] = node;
    update_upwards(node->parent);
    while (node->parent && rank(node) > rank(node->parent)) rotate_up(chain, node);
}

void index_remove(Simulation *sim, Chain *chain, Transaction *x) {
    IndexNode *node = x->index_node;
    while (node->child[LEFT] && node->child[RIGHT])
        rotate_up(chain, node->child[rank(node->child[RIGHT]) > rank(node->child[LEFT])]);
    replace(chain, node, node->child[node->child[LEFT] == NULL]);
    update_upwards(node->parent);
    recycler_give(&sim->traffic.index_nodes, node);
}

int64_t chain_length(const Chain *chain) {
    int64_t length = 0;
    for (const Transaction *x = chain->head; x; x = x->next) length++;
    return length;
}

static void build_index(Simulation *sim, Chain *chain) {
    for (Transaction *x = chain->head; x; x = x->next) index_insert(sim, chain, x);
}

static bool above(double member, double key, bool strictly) {
    return strictly ? member > key : member >= key;
}

Transaction *chain_last_above(Simulation *sim, Chain *chain, double key, bool strictly) {
    if (!chain->head || !above(chain->head->key, key, strictly)) return NULL;
    if (!chain->index) {
        Transaction *x = chain->tail;
        for (int steps = 0; steps < LONGEST_WALK; steps++, x = x->previous)
            if (above(x->key, key, strictly)) return x;
        build_index(sim, chain);
    }
    const IndexNode *last = NULL;
    for (const IndexNode *node = chain->index; node;) {
        bool is_above = above(node->key, key, strictly);
        last = is_above ? node : last;
        node = node->child[is_above];
    }
    return last ? last->transaction : NULL;
}

Transaction *chain_first_fit(Simulation *sim, Chain *chain, int64_t room) {
    if (!chain->index) {
        Transaction *x = chain->head;
        for (int steps = 0; steps < LONGEST_WALK; steps++, x = x->next)
            if (!x || x->demand <= room) return x;
        build_index(sim, chain);
    }
    for (const IndexNode *node = chain->index; node && node->least_demand <= room;) {
        if (node->child[LEFT] && node->child[LEFT]->least_demand <= room)
            node = node->child[LEFT];
        else if (node->demand <= room)
            return node->transaction;
        else
            node = node->child[RIGHT];
    }
    return NULL;
}
