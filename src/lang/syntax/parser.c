#include "lang/syntax/parser.h"

enum { MOST_QUOTED = 40 };

Parser parser_new(Translation *t, const char *text, int file) {
    Parser p = {.t = t, .scanner = {.t = t, .at = text, .place = {file, 1, 1}}};
    next(&p);
    return p;
}

void next(Parser *p) {
    if (has_failed(p)) return;
    p->before = p->scanner;
    p->token = scan(&p->scanner);
    if (p->t->size <= (size_t)MOST_MODEL_MIB << 20 && !p->t->is_abandoned) return;
    error_at(p->t, p->token.place, NULL, "the translated model passes the limit of %d MiB here",
             MOST_MODEL_MIB);
    p->t->is_abandoned = true;
    p->token.kind = TOKEN_END;
}

bool accept_token(Parser *p, int kind) {
    if (p->token.kind != kind) return false;
    next(p);
    return true;
}

void expect(Parser *p, int kind, const char *wanted) {
    if (!accept_token(p, kind)) fail_unexpected(p, wanted);
}

Token following(const Parser *p) {
    Scanner ahead = p->scanner;
    return ends_line(&p->token) ? p->token : scan(&ahead);
}

const Word *meaning_of(const Token *token) {
    static const Word meaningless;
    return token->kind == TOKEN_WORD ? token->symbol->word : &meaningless;
}

void fail(Parser *p, Place place, const char *hint, const char *format, ...) {
    if (has_failed(p)) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_at(p->t, place, hint, "%s", message);
    p->kind_before_failure = p->token.kind;
    p->token.kind = TOKEN_FAILED;
}

void fail_as_gpss_h(Parser *p, Place place, const char *what) {
    fail(p, place, "docs/gpss-world.md shows the GPSS World form", "%s is GPSS/H, not GPSS World", what);
}

static const char *likely_fix(const Parser *p, const char *wanted) {
    const Token *token = &p->token;
    if (token->kind == '/' && token->end[0] == '/')
        return p->scanner.in_plus ? "write a comment as /* ... */" : "a comment starts with ;";
    if (token->kind == ')') return "check that the parentheses pair up";
    if (token->kind == '%') return "the remainder is @; write a percentage as a fraction";
    if (token->kind == TOKEN_RELATION) return "compare with = != < <= > >=";
    if (ends_line(token) && g_str_equal(wanted, ")")) return "add the closing )";
    if (token->kind == TOKEN_WORD && token->is_spaced && !p->scanner.in_plus)
        return "a comment starts with ;";
    return NULL;
}

void fail_unexpected(Parser *p, const char *wanted) {
    const Token *token = &p->token;
    int length = (int)MIN(g_utf8_strlen(token->start, token->end - token->start), MOST_QUOTED);
    length = (int)(g_utf8_offset_to_pointer(token->start, length) - token->start);
    bool splits_number = touches(token, ',') && token->place.column > 1 &&
                         g_ascii_isdigit(token->start[-1]) && g_ascii_isdigit(*token->end);
    if (token->kind == TOKEN_BAD)
        fail(p, token->place, token->hint, "%s", token->text);
    else if (token->kind == '*')
        fail(p, token->place, "multiply with #; a comment after a statement starts with ;",
             "* is not multiplication in GPSS World");
    else if (splits_number)
        fail(p, token->place, "write the number with a point", "a decimal comma is not allowed");
    else if (token->kind == '&' && g_ascii_isalpha(*token->end))
        fail_as_gpss_h(p, token->place, "a variable that starts with &");
    else if (ends_line(token))
        fail(p, p->before.place, likely_fix(p, wanted), "expected %s before the end of the %s", wanted,
             token->kind == TOKEN_END && p->scanner.in_plus ? "file" : "line");
    else
        fail(p, token->place, likely_fix(p, wanted), "expected %s, not %.*s", wanted, length, token->start);
}

void recover(Parser *p) {
    if (has_failed(p)) p->token.kind = p->kind_before_failure;
    p->warned_of_precedence = false;
}

void next_line(Parser *p) {
    recover(p);
    if (!ends_line(&p->token)) {
        skip_line(&p->scanner);
        next(p);
    }
    accept_token(p, '\n');
}

void nest(Parser *p) {
    if (++p->nesting > MOST_NESTING)
        fail(p, p->token.place, "split it into variables or procedures", "this is nested more than %d deep",
             MOST_NESTING);
}

Symbol *parse_name(Parser *p, const char *wanted) {
    Symbol *symbol = p->token.kind == TOKEN_WORD ? p->token.symbol : NULL;
    if (!symbol)
        fail_unexpected(p, wanted);
    else if (symbol->is_attribute)
        fail(p, p->token.place,
             phrase(p->t, "a name with an underscore, such as %s_, is always free", symbol->text),
             "%s is an SNA, so it cannot be a name", symbol->text);
    next(p);
    return symbol ? symbol : symbol_for(p->t, "?");
}
