/* Expressions and operands: trees of constant records. */
#pragma once

#include "model/value.h"

enum { ANY_COUNT = 255 };

/* X(OP, function, library name or NULL, least and most arguments of a library procedure) */
#define OPERATIONS(X) \
    X(CONSTANT, op_constant, NULL, 0, 0) \
    /* index: the Keyword */ \
    X(KEYWORD, op_constant, NULL, 0, 0) \
    /* index: for console_string */ \
    X(TYPED_STRING, op_typed_string, NULL, 0, 0) \
    /* index: in RunSettings.settings */ \
    X(SETTING, op_setting, NULL, 0, 0) \
    X(NAME, op_name, NULL, 0, 0) \
    /* index: the slot in the procedure's frame */ \
    X(LOCAL, op_local, NULL, 0, 0) \
    /* index: the Attribute; the argument, if any, selects the entity */ \
    X(ATTRIBUTE, op_attribute, NULL, 0, 0) \
    X(PARAMETER, op_parameter, NULL, 0, 0) \
    X(SAVEVALUE, op_savevalue, NULL, 0, 0) \
    X(FUNCTION, op_function, NULL, 0, 0) \
    X(RANDOM, op_random, NULL, 0, 0) \
    /* the matrix, then the indices */ \
    X(CELL, op_cell, NULL, 0, 0) \
    /* index: the first slot of a temporary matrix; the indices, then as many sizes */ \
    X(LOCAL_CELL, op_cell, NULL, 0, 0) \
    X(NEGATE, op_negate, NULL, 0, 0) \
    X(NOT, op_not, NULL, 0, 0) \
    X(ADD, op_add, NULL, 0, 0) \
    X(SUBTRACT, op_subtract, NULL, 0, 0) \
    X(MULTIPLY, op_multiply, NULL, 0, 0) \
    X(DIVIDE, op_divide, NULL, 0, 0) \
    X(QUOTIENT, op_quotient, NULL, 0, 0) \
    X(REMAINDER, op_remainder, NULL, 0, 0) \
    X(POWER, op_power, NULL, 0, 0) \
    /* index: the relation's Keyword */ \
    X(COMPARE, op_compare, NULL, 0, 0) \
    X(AND, op_and, NULL, 0, 0) \
    X(OR, op_or, NULL, 0, 0) \
    /* the target, then the value */ \
    X(ASSIGN, op_assign, NULL, 0, 0) \
    /* index: the Procedure */ \
    X(CALL, op_call, NULL, 0, 0) \
    /* index: the Distribution; the generator, then the parameters */ \
    X(DISTRIBUTION, op_distribution, NULL, 0, 0) \
    X(EXPONENTIAL, op_exponential, NULL, 0, 0) \
    X(NORMAL, op_normal, NULL, 0, 0) \
    X(UNIFORM, op_uniform, NULL, 0, 0) \
    X(ABS, op_abs, "ABS", 1, 1) \
    X(ATN, op_atn, "ATN", 1, 1) \
    X(COS, op_cos, "COS", 1, 1) \
    X(EXP, op_exp, "EXP", 1, 1) \
    X(INT, op_int, "INT", 1, 1) \
    X(LOG, op_log, "LOG", 1, 1) \
    X(SIN, op_sin, "SIN", 1, 1) \
    X(SQR, op_sqr, "SQR", 1, 1) \
    X(TAN, op_tan, "TAN", 1, 1) \
    X(ALIGN, op_overwrite, "ALIGN", 3, 3) \
    X(PLACE, op_overwrite, "PLACE", 3, 3) \
    X(CATENATE, op_catenate, "CATENATE", 2, 2) \
    X(POLYCATENATE, op_catenate, "POLYCATENATE", 1, ANY_COUNT) \
    X(STRING, op_catenate, "STRING", 1, 1) \
    X(COPIES, op_copies, "COPIES", 2, 2) \
    X(DATATYPE, op_datatype, "DATATYPE", 1, 1) \
    X(FIND, op_find, "FIND", 2, 2) \
    X(LEFT, op_substring, "LEFT", 2, 2) \
    X(RIGHT, op_substring, "RIGHT", 2, 2) \
    X(SUBSTRING, op_substring, "SUBSTRING", 3, 3) \
    X(LENGTH, op_length, "LENGTH", 1, 1) \
    X(LOWERCASE, op_change_case, "LOWERCASE", 1, 1) \
    X(UPPERCASE, op_change_case, "UPPERCASE", 1, 1) \
    X(STRINGCOMPARE, op_string_compare, "STRINGCOMPARE", 2, 2) \
    X(TRIM, op_trim, "TRIM", 1, 1) \
    X(VALUE, op_value, "VALUE", 1, 1) \
    X(WORD, op_word, "WORD", 2, 2) \
    X(QUERY_EXISTS, op_query, "QUERYXNEXIST", 1, 1) \
    X(QUERY_PARAMETER, op_query, "QUERYXNPARAMETER", 2, 2) \
    X(QUERY_PRIORITY, op_query, "QUERYXNPRIORITY", 1, 1) \
    X(QUERY_SET, op_query, "QUERYXNASSEMBLYSET", 1, 1) \
    X(QUERY_MARK, op_query, "QUERYXNM1", 1, 1) \
    X(OPEN, op_open, "OPEN", 2, 2) \
    X(CLOSE, op_close, "CLOSE", 1, 1) \
    X(READ, op_read, "READ", 1, 1) \
    X(WRITE, op_write, "WRITE", 2, 2) \
    X(SEEK, op_seek, "SEEK", 2, 2) \
    X(DOCOMMAND, op_docommand, "DOCOMMAND", 1, 1) \
    X(ANOVA, op_anova, "ANOVA", 3, 3) \
    X(EFFECTS, op_effects, "EFFECTS", 2, 2) \
    X(EXIT, op_exit, "EXIT", 1, 1) \
    X(FIT_SURFACE, op_unavailable, "RSM_FITSURFACETODATA", 0, ANY_COUNT)

typedef enum {
#define X(op, function, name, least, most) OP_##op,
    OPERATIONS(X)
#undef X
        OP_COUNT
} Operation;

/* A block's label is an OP_CONSTANT with `name` set and its number in `index`; no other constant has a name.
 * Any other name is an OP_NAME, an EQU's too. P, X, FN and RN have operations of their own, with the
 * Attribute in `index` as for OP_ATTRIBUTE; Q*2 has an OP_PARAMETER as its selector. An SNA in parentheses is
 * wrapped in OP_VALUE where a block treats the bare one specially. */
typedef struct Expr {
    Operation op;
    int count; /* of arguments */
    const struct Expr *const *arguments;
    Value value; /* of a constant */
    /* Where a name or a constant selects an entity, the slot that remembers which one; otherwise 0. */
    int binding;
    int index;
    int site;   /* of a draw */
    int name;   /* what it was written as, if a name; otherwise 0 */
    int serial; /* only in the native engine's copy of the record: which compiled function it is */
} Expr;
