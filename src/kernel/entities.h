/* The state of each kind of entity. Every one starts with an Entity, and all zero is its initial state. */
#pragma once

#include "kernel/map.h"
#include "kernel/transaction.h"

typedef struct Entity {
    Roster retry;
    EntityKind kind;
    int number;
    int name;  /* the one it was first reached by, or 0 */
    int alias; /* scratch for the recorder */
    struct Entity *next_created;
} Entity;

/* A content and its history since the last RESET or CLEAR. */
typedef struct {
    int64_t content;
    double area, since; /* the integral of the content up to `since` */
    int64_t entries;
    int64_t max; /* in the measured window */
    /* What came before the measured window: metrics leave it out, and SNAs count it. */
    double early_area;
    int64_t early_entries, early_max;
} Level;

typedef struct {
    Entity entity;
    Level busy;
    Transaction *owner;
    bool unavailable;
    bool waiters_carry_on; /* those who were there when the outage began */
    Chain delay, pending;
    Roster interrupt; /* latest victim first */
} Facility;

typedef struct {
    Entity entity;
    Level used;
    int64_t capacity, min;
    int64_t least_demand; /* no waiter asks for less */
    bool unavailable;
    Chain delay;
    Level offered, down; /* the capacity, and 1 while unavailable */
} Storage;

typedef struct {
    double count, sum;
} Moments;

typedef struct Table {
    Entity entity;
    Definition argument;
    double first_limit, width;
    int class_count;
    double *classes; /* the weight in each, then as many early weights */
    Moments all, early;
    double squares;
    struct Queue *queue; /* of a QTABLE */
    struct Table *next_of_queue;
} Table;

typedef struct Queue {
    Entity entity;
    Level length;
    int64_t zeros, early_zeros;
    int stamp_cell; /* -1 if the stamps are in Transaction.far_stamps */
    Table *tables;
} Queue;

/* Orders in which a member's key keeps while it waits, so that the chain need not be read afresh. */
enum { UNORDERED, BY_PRIORITY, BY_TRANSIT_TIME, BY_PARAMETER };

typedef struct {
    Entity entity;
    Level length;
    Chain members;
    bool indicator;
    /* What the members are known to be sorted by; for a parameter, BY_PARAMETER plus its cell. */
    int order;
} UserChain;

INLINE UserChain *user_chain_of(Chain *members) {
    return (UserChain *)((char *)members - offsetof(UserChain, members));
}

typedef struct {
    Entity entity;
    Roster members;
} Group;

typedef struct {
    Entity entity;
    Map members;
} NumberGroup;

typedef struct {
    Entity entity;
    bool set;
} LogicSwitch;

typedef struct {
    Entity entity;
    Value value;
} Savevalue;

typedef struct {
    Entity entity;
    Value *cells; /* the last index varies fastest */
    size_t cell_count, strides[MOST_DIMENSIONS];
    int dimensions, sizes[MOST_DIMENSIONS];
} Matrix;

typedef struct {
    Entity entity;
    Definition argument;
    const FunctionPoints *points;
    double *x;              /* room to evaluate the x values, if they are not fixed */
    struct Stream *sampled; /* a stream whose batch holds results, not uniforms; see functions.c */
    void *aliases;          /* GPSS World's sampling table, once built */
} Function;

typedef struct {
    Entity entity;
    Definition definition;
    bool is_boolean;
} Variable;

typedef struct {
    Entity entity;
    int cell;
} Parameter;

typedef struct {
    Entity entity;
    struct Lines *lines;   /* NULL while closed */
    struct DataFile *file; /* NULL for a stream in memory */
    int64_t position;
    int error;
    bool changed;
} DataStream;
