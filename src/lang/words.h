/* What each word of the language means, gathered from the model's tables. */
#pragma once

#include "lang/spelling.h"
#include "model/model.h"

/* The roles of model/verbs.h. */
typedef enum {
    ROLE_ENTITY,
    ROLE_BLOCK,
    ROLE_PLACE,
    ROLE_NUMBER,
    ROLE_VALUE,
    ROLE_CLASS,
    ROLE_FIELD,
    ROLE_NAME,
    ROLE_NONE,
    ROLE_WORD,
    ROLE_EXPRESSION,
} RoleType;

typedef uint64_t KeywordSet;

static inline bool has_keyword(KeywordSet set, Keyword keyword) { return set >> keyword & 1; }

typedef struct {
    RoleType type;
    EntityKind selects; /* or KIND_NONE */
    bool is_required, takes_sign;
    KeywordSet keywords;
} Role;

/* One row of BLOCKS or COMMANDS. */
typedef struct Signature {
    const VerbInfo *info;
    int type; /* a BlockType or a CommandType */
    bool is_block, takes_condition, needs_operator;
    KeywordSet operators;
    Role roles[MOST_OPERANDS];
    int role_count;
    const struct Signature *next; /* of the same verb */
} Signature;

// clang-format off
#define PLUS_WORDS(ROW) \
    ROW(PROCEDURE) ROW(EXPERIMENT) ROW(BEGIN) ROW(END) ROW(TEMPORARY) ROW(IF) ROW(THEN) ROW(ELSE) ROW(WHILE) \
    ROW(DO) ROW(GOTO) ROW(RETURN)
// clang-format on

typedef enum {
    PLUS_NONE,
#define ROW(name) PLUS_##name,
    PLUS_WORDS(ROW)
#undef ROW
} PlusWord;

/* A procedure of the library. */
typedef struct {
    Operation op; /* OP_CONSTANT for a word that is none */
    int index;
    int least, most;
} Builtin;

/* A word may be several of these at once. All zero is a word with no meaning. */
typedef struct {
    const Signature *verb;
    Keyword keyword;
    PlusWord plus;
    Builtin builtin;
    bool is_class;
    Attribute class;
    Keyword condition; /* KEYWORD_NONZERO or KEYWORD_ZERO for an operator of GATE, which reads `tested` */
    Attribute tested;
    bool is_unspecified, calls_dll, is_gpss_h;
} Word;

/* `text` is in upper case. Never NULL. */
const Word *word_meaning(const char *text);

const Signature *block_signature(BlockType type);
const Signature *command_signature(CommandType type);

void offer_verbs(Guess *guess);
void offer_builtins(Guess *guess);
