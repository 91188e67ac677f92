/* What the parsers share.
 *
 * After a mistake the parser sees only TOKEN_FAILED, so every rule winds up by itself and returns something
 * harmless. The loop over statements then recovers, and goes on to find further mistakes. */
#pragma once

#include "lang/syntax/scanner.h"

/* An argument or TEMPORARY of a procedure. */
typedef struct {
    int slot;
    int dimensions; /* 0 unless it is a matrix */
    const Expr *sizes[MOST_DIMENSIONS];
} Local;

typedef struct Parser {
    Translation *t;
    Scanner scanner, before; /* after and before the token */
    Token token;
    int kind_before_failure;
    int nesting;
    bool warned_of_precedence;
    GHashTable *locals; /* by Symbol, inside a procedure */
    const struct Parser *includer;
    const char *real_path; /* of its file */
} Parser;

/* A negative `file` is text that stands in no file. */
Parser parser_new(Translation *t, const char *text, int file);

void next(Parser *p);
/* Moves past the token if it is of this kind. */
bool accept_token(Parser *p, int kind);
void expect(Parser *p, int kind, const char *wanted);
Token following(const Parser *p);

static inline bool has_failed(const Parser *p) { return p->token.kind == TOKEN_FAILED; }
static inline bool ends_line(const Token *token) {
    return token->kind == '\n' || token->kind == TOKEN_END || token->kind == TOKEN_FAILED;
}
static inline bool touches(const Token *token, int kind) { return token->kind == kind && !token->is_spaced; }
/* The meaning of a word, and none for any other token. */
const Word *meaning_of(const Token *token);

/* Each reports a statement's first mistake only. */
G_GNUC_PRINTF(4, 5) void fail(Parser *p, Place place, const char *hint, const char *format, ...);
void fail_unexpected(Parser *p, const char *wanted);
void fail_as_gpss_h(Parser *p, Place place, const char *what);
/* Shows the token at fault again. */
void recover(Parser *p);
/* Moves to the first token of the next line, whatever is left of this one. */
void next_line(Parser *p);

/* Counts one more level of brackets or statements, and fails past the limit. */
void nest(Parser *p);
/* Takes a word that may be a name. After a mistake it is a stand-in. */
Symbol *parse_name(Parser *p, const char *wanted);

/* expressions.c */
const Expr *parse_expression(Parser *p);
/* A term alone, as operands and function data allow, where a blank ends it and a number may have a sign. */
const Expr *parse_bare_term(Parser *p);
/* The term that a word is when nothing follows it. */
const Expr *word_term(Parser *p, const Token *word);

/* operands.c */
typedef struct {
    const Signature *signature;
    Keyword mode;
    Attribute attribute;
    bool has_class; /* an operand gave the attribute */
    const Expr *operands[MOST_OPERANDS];
} Operands;

/* Reads from after the verb to the end of the line, and chooses among the verb's rows. */
Operands parse_operands(Parser *p, const Signature *verb, Place place);

/* function_data.c: reads from the end of a FUNCTION's line to the start of the next statement. */
const FunctionPoints *parse_function_data(Parser *p, const Expr *shape);

/* plus.c: reads from PROCEDURE or EXPERIMENT to the end of its body. */
void parse_procedure(Parser *p);

/* statements.c: adds the text to the sources, and its statements to the translation. */
void parse_source(Translation *t, const char *path, const char *text);
