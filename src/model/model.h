/* The translated model: plain data that every thread reads and none changes. */
#pragma once

#include "model/expression.h"
#include "model/outline.h"
#include "model/verbs.h"
#include "model/vocabulary.h"

enum {
    MOST_OPERANDS = 8,
    MOST_DIMENSIONS = 6,
    MOST_BLOCKS = 1000000,
    BLOCK_BITS = 21, /* hold any block number */
    SEEDED_GENERATORS = 7,
    FIRST_AUTOMATIC_NUMBER = 10000,
};

/* Operand positions. */
enum { A, B, C, D, E, F, G, H };

typedef struct {
    BlockType type;
    int number;
    /* Where a refused transaction tries again, and the next block in sequence. They are `number` and
     * `number` + 1 except in the stand-in that EXECUTE makes. */
    int self, next;
    Keyword mode;        /* the operator, or the sign after or the point before operand A */
    Attribute attribute; /* what GATE, SELECT or COUNT looks at */
    int site;            /* of its own draw */
    bool is_routing_site;
    /* For a routing site with two constant exits, their numbers; otherwise 0. They are B and C for a
     * TRANSFER, the block itself and C for LINK, and else the next block and the alternate exit. */
    int exits[2];
    const Expr *operands[MOST_OPERANDS]; /* NULL where omitted, and for an SNA class */
} Block;

/* An expression that a command stores for later. `root` numbers it for the native engine, from 1. */
typedef struct {
    const Expr *expr;
    int root;
    int height; /* of the tree, which bounds the stack that it needs */
} Definition;

typedef struct {
    char type; /* C, D, E, L or M */
    int count;
    bool is_random; /* the argument is a bare RN */
    const Expr *const *x, *const *y;
    /* Their values if all are constants, else NULL. */
    const double *fixed_x, *fixed_y;
    double mean; /* of a random function with fixed points */
} FunctionPoints;

/* The label of EQU and INTEGRATE is an OP_NAME. INITIAL's A is an OP_SAVEVALUE, an OP_ATTRIBUTE of SNA_LS or
 * an OP_CELL, which with no indices is the whole matrix. */
typedef struct {
    CommandType type;
    const Expr *label;
    const Expr *operands[MOST_OPERANDS];
    Definition definition; /* operand A, for a command that keeps it */
    const FunctionPoints *points;
    Place place;
} Command;

typedef enum { STEP_EVALUATE, STEP_JUMP, STEP_JUMP_UNLESS, STEP_RETURN } StepType;

/* A PLUS statement, with IF, WHILE and GOTO turned into jumps. */
typedef struct {
    StepType type;
    const Expr *expr;
    int number, target; /* indices among the procedure's steps */
    Place place;
} Step;

typedef struct {
    int name;
    bool is_experiment;
    int argument_count, slot_count; /* the arguments fill the first slots */
    int height;
    const Step *steps; /* the last is a return */
    int step_count;
} Procedure;

typedef struct {
    const char *text;
    int label;         /* the block that it labels, or 0 */
    int first_binding; /* a list through Binding.next */
} Name;

typedef struct {
    EntityKind kind;
    int name; /* 0 for a number */
    int next; /* of the same name */
} Binding;

/* Named OWNER.OPERAND#n, so that changing one operand leaves every other site its random numbers. */
typedef struct {
    const char *name;
    uint64_t key;
} DrawSite;

typedef struct {
    const char *name;
    const Expr *numerator, *denominator;
} Ratio;

/* A setting is an integer when its value is whole, except under the last two, which are always real. */
typedef enum { SETTING_ANY, SETTING_CAPACITY, SETTING_FRACTION, SETTING_REAL } SettingRange;

/* Lists of names, bindings, roots and blocks leave index 0 unused, and all their counts but block_count
 * include it. The translator has refused every forbidden mix of operands, so the kernel checks none. */
struct Model {
    Outline outline;
    const Block *blocks;  /* followed by one of type BLOCK_END */
    const int *generates; /* the numbers of the GENERATE blocks */
    const Command *commands;
    const Procedure *procedures;
    const Definition *roots; /* by Definition.root */
    const Name *names;
    const Binding *bindings;
    /* Bindings of names with one fixed value, which label their entities' metrics however those are reached.
     */
    const int *aliases;
    const char *const *strings;
    const DrawSite *sites;
    const Ratio *ratios;
    const SettingRange *setting_ranges;
    int block_count, generate_count, command_count, procedure_count, root_count, name_count;
    int binding_count, alias_count, string_count, site_count, ratio_count;
    unsigned uses;
    uint32_t distributions; /* bit d: Distribution d is sampled */
    void *memory;           /* the translator's, to free all of the above */
};

/* Every model has these sites: for shuffling ties, and one for each Variate that DoCommand's text draws. */
enum { SITE_TIES, SITE_COMMANDS };
