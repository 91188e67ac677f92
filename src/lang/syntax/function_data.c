/* The lines of x,y pairs after a FUNCTION. */
#include "lang/syntax/parser.h"

/* Passes over empty lines and comment lines, and tells whether data follow rather than a statement. */
static bool find_data_line(Parser *p) {
    while (p->token.kind == '\n' || p->token.kind == '*') next_line(p);
    Token after = following(p);
    if (p->token.kind != TOKEN_NUMBER && p->token.kind != TOKEN_WORD)
        return p->token.kind < TOKEN_END && strchr("(+-/,", p->token.kind);
    if (meaning_of(&p->token)->verb || ends_line(&after)) return false;
    return after.kind == ',' || (!after.is_spaced && after.kind != '*') ||
           (p->token.kind == TOKEN_NUMBER && after.kind == TOKEN_NUMBER);
}

/* line := ["/"] {x "," y ["/"]} */
static void parse_data_line(Parser *p, GPtrArray *x, GPtrArray *y) {
    accept_token(p, '/');
    while (!ends_line(&p->token)) {
        g_ptr_array_add(x, (void *)parse_bare_term(p));
        if (p->token.kind == '/' || ends_line(&p->token))
            fail(p, p->before.place, "points are written x,y/x,y",
                 "the point has no comma between its x and its y");
        expect(p, ',', "a comma between the point's x and y");
        g_ptr_array_add(y, (void *)parse_bare_term(p));
        bool is_parted = accept_token(p, '/') || ends_line(&p->token) ||
                         (p->token.is_spaced && p->token.kind == TOKEN_NUMBER);
        if (!is_parted) fail_unexpected(p, "a / between points");
    }
}

static bool read_shape(Translation *t, const Expr *shape, FunctionPoints *points) {
    const char *text = shape->op == OP_KEYWORD ? node_of(shape)->symbol->text : "?";
    guint64 count = 0;
    if (!strchr("CDELM", *text) || !g_ascii_string_to_unsigned(text + 1, 10, 1, INT32_MAX, &count, NULL)) {
        error_at(t, node_of(shape)->place, "for example C24 or D5",
                 "operand B of FUNCTION must be C, D, E, L or M with the number of points");
        return false;
    }
    points->type = *text;
    points->count = (int)count;
    return true;
}

const FunctionPoints *parse_function_data(Parser *p, const Expr *shape) {
    Translation *t = p->t;
    FunctionPoints points = {0};
    bool is_sound = !has_failed(p) && read_shape(t, shape, &points);
    g_autoptr(GPtrArray) x = g_ptr_array_new();
    g_autoptr(GPtrArray) y = g_ptr_array_new();
    for (next_line(p); find_data_line(p); next_line(p)) {
        parse_data_line(p, x, y);
        is_sound &= !has_failed(p);
    }
    if (!is_sound) return NULL;
    if ((int)x->len != points.count) {
        error_at(t, node_of(shape)->place,
                 x->len ? phrase(t, "write %c%u, or mend the data", points.type, x->len)
                        : "give them on the next line, as x,y/x,y",
                 "the function declares %d points but has %u", points.count, x->len);
        return NULL;
    }
    points.x = keep_copy(t, x->pdata, x->len * sizeof(Expr *));
    points.y = keep_copy(t, y->pdata, y->len * sizeof(Expr *));
    return keep_copy(t, &points, sizeof points);
}
