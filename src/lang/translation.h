/* A model in the making: what the parsers in syntax/ build, and the passes in passes/ complete. */
#pragma once

#include "lang/sandbox.h"
#include "lang/translate.h"
#include "lang/words.h"

/* Each bounds the stack, time or memory that a text can cost. docs/language.md lists them. */
enum {
    MOST_NAME_LENGTH = 250,
    MOST_NESTING = 200,
    MOST_HEIGHT = 1000,
    MOST_INCLUDE_DEPTH = 20,
    MOST_INCLUDES = 10000,
    MOST_SLOTS = 1000000,
    MOST_MODEL_MIB = 768,
    MOST_DIAGNOSTICS = 200, /* of each severity */
};

typedef struct Node Node;

/* One spelling, and all that the model does with it. */
typedef struct {
    const char *text;
    const Word *word;
    /* A whole SNA, such as AC1 or Q7, with its number if it has one. */
    bool is_attribute;
    Attribute attribute;
    double number;

    int name;                    /* its index in Model.names, once it is used as a name */
    int label;                   /* the block that it labels */
    int procedure;               /* its index plus 1 */
    unsigned declared, selected; /* bit k: as an entity of kind k */
    int equ_count;
    const Expr *equ, *variable; /* its last definition of each kind */
    bool is_assigned, is_called;
    bool is_excused; /* a message has already explained what is wrong with it */
} Symbol;

/* Every Expr that the translator makes is the start of one of these. */
struct Node {
    Expr expr;
    Place place;
    int height;
    Symbol *symbol;     /* of a name or a call; for CLASS*parameter, the class */
    EntityKind selects; /* or KIND_NONE */
    bool is_parenthesised;
    bool follows_blank; /* an operand with no comma before it */
};

/* A name or number whose meaning can be judged only when the whole model is known. */
typedef struct {
    const Node *node;
    int block;        /* where it stands, or 0 */
    bool is_live;     /* outside blocks: something uses the statement */
    bool is_quantity; /* its value is computed with, not just passed on */
} Mention;

/* A diagnostic before its line is looked up. */
typedef struct {
    Severity severity;
    Place place; /* in no file if `file` is negative */
    const char *message, *hint;
} Complaint;

typedef struct Translation {
    Model model;
    const struct Translation *parent; /* the model's, in a console */
    const TranslateRequest *request;  /* only while the model is translated */
    Sandbox *sandbox;

    GHashTable *symbols, *numbered_bindings, *site_counts;
    GArray *named;                   /* of Symbol pointers, by name, after the parent's */
    GArray *blocks, *block_outlines; /* by number */
    GArray *sources, *commands, *procedures, *strings, *names, *bindings, *roots, *sites, *ratios, *mentions;
    unsigned declared; /* as in Symbol, for any name */
    bool *reached;     /* by block number: whether a transaction might get there */
    bool reads_entries, has_docommand;
    GArray *typed_texts; /* of Expr pointers: the literals given to DoCommand */
    int include_count;
    size_t text_size;

    GArray *complaints;
    const char *option; /* if set, it is at fault rather than a line */
    int counts[2];      /* by Severity */
    bool is_partial;    /* some text could not be read, so a missing definition proves nothing */
    bool is_abandoned;

    GPtrArray *lists, *chunks;
    char *room;
    size_t room_left, size;
} Translation;

Translation *translation_new(const Translation *parent);
void translation_free(Translation *t);

/* The place of what stands in no file. */
#define NOWHERE ((Place){.file = -1})

/* Zeroed memory, and a formatted text, that last as long as the translation. */
void *allocate(Translation *t, size_t size);
G_GNUC_PRINTF(2, 3) const char *phrase(Translation *t, const char *format, ...);
void *keep_copy(Translation *t, const void *data, size_t size);

/* `hint` may be NULL. */
G_GNUC_PRINTF(5, 6)
void complain(Translation *t, Severity severity, Place place, const char *hint, const char *format, ...);
#define error_at(t, ...) complain(t, SEVERITY_ERROR, __VA_ARGS__)
#define warn_at(t, ...) complain(t, SEVERITY_WARNING, __VA_ARGS__)

/* Hints. Each is NULL where it does not apply. */
const char *did_you_mean(Translation *t, const Guess *guess);
const char *decimal_comma_hint(Translation *t, const Expr *const *list, int count);

/* `text` is in upper case. */
Symbol *symbol_for(Translation *t, const char *text);
int name_of(Translation *t, Symbol *symbol);

static inline Symbol *symbol_at(const Translation *t, unsigned index) {
    return g_array_index(t->named, Symbol *, index);
}
static inline Symbol *symbol_named(const Translation *t, int name) {
    return symbol_at(t, (unsigned)name - 1);
}
static inline bool keeps_its_value(const Symbol *symbol) {
    return symbol->equ_count == 1 && !symbol->is_assigned;
}
static inline bool has_value(const Symbol *symbol) { return symbol->equ_count || symbol->is_assigned; }
static inline bool has_kind(unsigned kinds, EntityKind kind) { return kinds >> kind & 1; }

static inline Node *node_of(const Expr *expr) { return (Node *)expr; }
Node *node_new(Translation *t, Operation op, Place place, const Expr *const *arguments, int count);
Node *constant_new(Translation *t, Value value, Place place);
Node *name_new(Translation *t, Symbol *symbol, Place place);

/* Notes that an expression gives the number of an entity or a block. */
const Expr *selecting(const Expr *expr, EntityKind kind);

static inline bool is_distribution(Operation op) { return op >= OP_DISTRIBUTION && op <= OP_UNIFORM; }
/* These are false for NULL. */
bool is_number(const Expr *expr);
bool is_string(const Expr *expr);
bool is_word(const Expr *expr, Keyword keyword);
/* Sets `number` if the expression is one, or is a name that keeps one for good. */
bool known_number(const Expr *expr, double *number);

static inline int block_count(const Translation *t) { return (int)t->block_outlines->len - 1; }
static inline Block *nth_block(const Translation *t, int number) {
    return &g_array_index(t->blocks, Block, number);
}
static inline BlockOutline *outline_of(const Translation *t, int number) {
    return &g_array_index(t->block_outlines, BlockOutline, number);
}
static inline Command *command_at(const Translation *t, unsigned index) {
    return &g_array_index(t->commands, Command, index);
}
