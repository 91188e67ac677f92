/* Transactions and the two kinds of list that hold them.
 *
 * A transaction is in exactly one place (see Whereabouts). Besides, it may be on any number of rosters:
 * retry chains, interrupt chains and groups. One on an interrupt chain is never on the future chain. */
#pragma once

#include "kernel/linkage.h"

typedef enum {
    AT_LARGE,  /* moving, or dead */
    IN_FUTURE, /* on the future events chain */
    IN_CHAIN,  /* on `chain` */
    BLOCKED,   /* refused, until one of its retry chains wakes it */
    FOLLOWING, /* blocked too, in a convoy */
    SUSPENDED, /* preempted out of an ADVANCE, with `residual` time to go */
    HELD_BACK, /* preempted, and refused by an ADVANCE or kept in ASSEMBLE, GATHER or MATCH */
} Whereabouts;

/* Reasons why entering a block is more than counting it. OBSERVED is for --trace and STEP. */
enum { DUTY_RETRY = 1, DUTY_TRIAL = 2, DUTY_TRACE = 4, DUTY_BLOCK_STATE = 8, DUTY_OBSERVED = 16 };

typedef enum { ROSTER_RETRY, ROSTER_INTERRUPT, ROSTER_GROUP, ROSTER_KINDS } RosterKind;

/* A parameter, or the time stamp of a queue. It is set only if `life` is its transaction's, so a
 * transaction is reused without clearing anything. */
typedef struct {
    double number;
    uint32_t type, life;
} Cell;

/* The fields that every event touches come first, in two cache lines. */
struct Transaction {
    Transaction *next; /* on its chain, on the future chain or in the pool */
    double due;
    uint64_t scheduled;       /* its order of arrival on the future chain */
    int current, destination; /* block numbers; `current` is 0 before it arrives */
    Cell *cells;
    uint32_t life;
    int cell_count;
    double mark;
    int owned; /* facilities */
    uint8_t whereabouts, duties;
    bool delayed; /* the delay indicator */
    bool retries; /* blocked in TRANSFER BOTH or ALL, whose entry is already counted */

    int64_t number, assembly;   /* `number` is 0 once it is dead */
    Transaction *previous;      /* on its chain, unless it is the head */
    double key;                 /* on an ordered chain, larger goes first */
    int64_t demand;             /* on a storage's delay chain */
    int refused_by, resumes_at; /* on a delay or pending chain: that block, and the one after it */
    struct FarStamps *far_stamps;
    int priority;
    int heap_index; /* from 1 while in the future chain's heap */

    struct Chain *chain;
    struct Link *links[ROSTER_KINDS];
    struct IndexNode *index_node;
    Transaction *last_follower; /* see convoy.h */
    double residual;
    bool carries_on; /* may take its facility during the present outage */
} __attribute__((aligned(64)));

INLINE bool has_duties(void) { return USES(RETRY) || USES(BLOCK_STATE) || USES(TRACE); }
INLINE int priority_of(const Transaction *x) { return USES(ORDER) ? x->priority : 0; }
INLINE bool is_preempted(const Transaction *x) {
    return USES(PREEMPTION) && unlikely(x->links[ROSTER_INTERRUPT]);
}

typedef enum { CHAIN_PLAIN, CHAIN_USER, CHAIN_MATCH } ChainKind;

typedef struct Chain {
    Transaction *head, *tail;
    /* A search tree over the members, built when a walk gets long and dropped when the chain empties. */
    struct IndexNode *index;
    ChainKind kind;
} Chain;

typedef struct {
    struct Link *head, *tail;
    int count;
    bool has_sleepers; /* on a retry chain: a member may have blocked since the last waking */
} Roster;

/* One transaction's place on one roster. */
typedef struct Link {
    struct Link *next, *previous;
    struct Link *next_of_transaction;
    Transaction *transaction;
    Roster *roster;
    bool carries_on, was_removed; /* on an interrupt chain: FUNAVAIL's CO and RE */
} Link;
