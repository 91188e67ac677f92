/* Text to tokens. Scanning reports nothing, so a copy of a Scanner may look ahead freely. */
#pragma once

#include "lang/translation.h"

/* Punctuation, and the end of a line, are tokens of the kind of their ASCII character. */
enum {
    TOKEN_END = 128,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_RELATION,
    TOKEN_BAD,
    TOKEN_FAILED, /* all that a parser sees after a mistake */
};

typedef struct {
    int kind;
    bool is_spaced, opens_line;
    Place place;
    const char *start, *end;
    Symbol *symbol; /* of a word; of a bad word, what it looks like */
    Value value;
    Keyword relation;
    const char *text; /* a string's content, or what is wrong with a bad token */
    const char *hint;
} Token;

typedef struct {
    Translation *t;
    const char *at;
    Place place;
    bool in_line; /* a token has been read on this line */
    bool in_plus; /* lines do not matter, and ; ends a statement rather than starting a comment */
} Scanner;

Token scan(Scanner *scanner);

/* Moves up to the end of the line, or of the text. */
void skip_line(Scanner *scanner);
void skip_text(Scanner *scanner);
