/* Expressions, by precedence climbing. */
#include <math.h>

#include "lang/syntax/parser.h"

/* Loosest first. The levels within one Family have the same order in both chapters of GPSS World's manual. */
typedef enum {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_EQUAL,
    LEVEL_ORDER,
    LEVEL_SUM,
    LEVEL_REMAINDER,
    LEVEL_PRODUCT,
    LEVEL_POWER
} Level;
typedef enum { FAMILY_NONE, FAMILY_LOGIC, FAMILY_COMPARISON, FAMILY_ARITHMETIC } Family;

typedef struct {
    int token;
    Operation op;
    Level level;
    Family family;
} Operator;

static const Operator operators[] = {
    {'|', OP_OR, LEVEL_OR, FAMILY_LOGIC},
    {'&', OP_AND, LEVEL_AND, FAMILY_LOGIC},
    {TOKEN_RELATION, OP_COMPARE, LEVEL_ORDER, FAMILY_COMPARISON},
    {'+', OP_ADD, LEVEL_SUM, FAMILY_ARITHMETIC},
    {'-', OP_SUBTRACT, LEVEL_SUM, FAMILY_ARITHMETIC},
    {'@', OP_REMAINDER, LEVEL_REMAINDER, FAMILY_ARITHMETIC},
    {'#', OP_MULTIPLY, LEVEL_PRODUCT, FAMILY_ARITHMETIC},
    {'/', OP_DIVIDE, LEVEL_PRODUCT, FAMILY_ARITHMETIC},
    {'\\', OP_QUOTIENT, LEVEL_PRODUCT, FAMILY_ARITHMETIC},
    {'^', OP_POWER, LEVEL_POWER, FAMILY_NONE},
};

static const Expr *parse_level(Parser *p, Level loosest);

static Node *branch(Parser *p, Operation op, Place place, const Expr *const *arguments, int count) {
    Node *node = node_new(p->t, op, place, arguments, count);
    if (node->height > MOST_HEIGHT)
        fail(p, place, "split it into variables", "the expression chains more than %d operations",
             MOST_HEIGHT);
    return node;
}

static const Expr *stand_in(Parser *p) { return &constant_new(p->t, integer_value(1), p->token.place)->expr; }

/* list := [expression {"," expression}] closer. Returns the new count. */
static int parse_list(Parser *p, int closer, const Expr **list, int count, int most) {
    if (accept_token(p, closer)) return count;
    do {
        if (count == most) fail(p, p->token.place, NULL, "the list is too long");
        if (count < most) list[count++] = parse_expression(p);
    } while (accept_token(p, ','));
    expect(p, closer, closer == ')' ? ")" : "]");
    return count;
}

static const Local *local_of(const Parser *p, const Symbol *symbol) {
    return p->locals ? g_hash_table_lookup(p->locals, symbol) : NULL;
}

static const Expr *variable(Parser *p, Symbol *symbol, Place place) {
    const Local *local = local_of(p, symbol);
    if (!local) return &name_new(p->t, symbol, place)->expr;
    if (local->dimensions)
        fail(p, place, NULL, "the temporary matrix %s needs its indices in [ ]", symbol->text);
    Node *node = node_new(p->t, OP_LOCAL, place, NULL, 0);
    node->expr.index = local->slot;
    return &node->expr;
}

static const Expr *parse_cell(Parser *p, const Expr *matrix, int closer, Place place) {
    const Expr *arguments[1 + MOST_DIMENSIONS] = {selecting(matrix, KIND_MATRIX)};
    int count = parse_list(p, closer, arguments, 1, 1 + MOST_DIMENSIONS);
    if (count == 1) fail(p, place, NULL, "a matrix cell needs its indices");
    return &branch(p, OP_CELL, place, arguments, count)->expr;
}

static const Expr *parse_temporary_cell(Parser *p, const Token *word, const Local *local) {
    const Expr *arguments[2 * MOST_DIMENSIONS];
    int count = parse_list(p, ']', arguments, 0, MOST_DIMENSIONS);
    if (count != local->dimensions)
        fail(p, word->place, NULL, "%s has %d dimensions, not %d", word->symbol->text, local->dimensions,
             count);
    if (has_failed(p)) return stand_in(p);
    for (int i = 0; i < count; i++) arguments[count + i] = local->sizes[i];
    Node *node = branch(p, OP_LOCAL_CELL, word->place, arguments, 2 * count);
    node->expr.index = local->slot;
    return &node->expr;
}

/* `selector` is NULL for a class that needs none. */
static const Expr *attribute(Parser *p, Attribute class, const Expr *selector, Place place) {
    if (class == SNA_MX) {
        expect(p, '(', "the cell's (row,column)");
        return parse_cell(p, selector, ')', place);
    }
    Operation op = class == SNA_P    ? OP_PARAMETER
                   : class == SNA_X  ? OP_SAVEVALUE
                   : class == SNA_FN ? OP_FUNCTION
                   : class == SNA_RN ? OP_RANDOM
                                     : OP_ATTRIBUTE;
    if (selector) selecting(selector, attribute_kind(class));
    Node *node = branch(p, op, place, &selector, selector != NULL);
    node->expr.index = (int)class;
    return &node->expr;
}

/* A name after $ or * is never a procedure's own. */
static const Expr *parse_global_name(Parser *p) {
    Place place = p->token.place;
    if (p->token.is_spaced) fail(p, p->before.place, NULL, "a name must follow the $ or * with no blank");
    Symbol *symbol = parse_name(p, "a name");
    return has_failed(p) ? stand_in(p) : &name_new(p->t, symbol, place)->expr;
}

/* indirect := "*" (number | ["$"] name) */
static const Expr *parse_indirect(Parser *p) {
    Token star = p->token, after = following(p);
    if (after.is_spaced || (after.kind != TOKEN_NUMBER && after.kind != TOKEN_WORD && after.kind != '$'))
        fail_unexpected(p, "a term");
    next(p);
    if (accept_token(p, TOKEN_NUMBER))
        return attribute(p, SNA_P, &constant_new(p->t, after.value, after.place)->expr, star.place);
    accept_token(p, '$');
    return attribute(p, SNA_P, parse_global_name(p), star.place);
}

static bool selects_by_number(const Word *word) {
    return word->is_class && attribute_kind(word->class) != KIND_NONE;
}

/* Reads from the $ after a word. */
static const Expr *parse_named_attribute(Parser *p, const Token *class) {
    const Word *word = class->symbol->word;
    if (word->is_gpss_h)
        fail_as_gpss_h(p, class->place, phrase(p->t, "the SNA class %s", class->symbol->text));
    if (!selects_by_number(word))
        fail(p, class->place, "a name cannot hold $", "%s is no SNA class that takes a name",
             class->symbol->text);
    next(p);
    return has_failed(p) ? stand_in(p) : attribute(p, word->class, parse_global_name(p), class->place);
}

static const Expr *parse_call(Parser *p, const Token *name) {
    g_autofree const Expr **arguments = g_new(const Expr *, ANY_COUNT);
    int count = parse_list(p, ')', arguments, 0, ANY_COUNT);
    Node *node = branch(p, OP_CALL, name->place, arguments, count);
    node->symbol = name->symbol;
    node->symbol->is_called = true;
    return &node->expr;
}

const Expr *word_term(Parser *p, const Token *word) {
    Symbol *symbol = word->symbol;
    if (symbol->word->is_unspecified)
        return &constant_new(p->t, (Value){0, VALUE_UNSPECIFIED}, word->place)->expr;
    if (!symbol->is_attribute) return variable(p, symbol, word->place);
    const Node *number =
        symbol->number ? constant_new(p->t, integer_value(symbol->number), word->place) : NULL;
    return attribute(p, symbol->attribute, (const Expr *)number, word->place);
}

static const Expr *parse_word(Parser *p) {
    Token word = p->token;
    const Local *local = local_of(p, word.symbol);
    next(p);
    if (touches(&p->token, '$')) return parse_named_attribute(p, &word);
    if (touches(&p->token, '*') && selects_by_number(word.symbol->word) && !local) {
        const Expr *expr = attribute(p, word.symbol->word->class, parse_indirect(p), word.place);
        node_of(expr)->symbol = word.symbol;
        return expr;
    }
    if (touches(&p->token, '.') && p->nesting && g_ascii_isalpha(*p->token.end))
        fail(p, word.place, "write the routine as a PLUS procedure",
             "a name with points calls into a .NET DLL, which gpssmc cannot do");
    if (word.symbol->is_attribute) return word_term(p, &word);
    if (accept_token(p, '[')) {
        if (local && local->dimensions) return parse_temporary_cell(p, &word, local);
        return parse_cell(p, variable(p, word.symbol, word.place), ']', word.place);
    }
    /* Outside parentheses a blank starts the next operand. */
    bool may_call = p->nesting || !p->token.is_spaced || word.symbol->word->builtin.op;
    return may_call && accept_token(p, '(') ? parse_call(p, &word) : word_term(p, &word);
}

static const Expr *string_term(Translation *t, const Token *token) {
    Value value = {numeric_prefix(token->text, NULL), VALUE_STRING + t->strings->len};
    Node *node = constant_new(t, value, token->place);
    if (!isfinite(value.number)) node->expr.value.number = 0;
    if (t->parent) node->expr = (Expr){.op = OP_TYPED_STRING, .index = (int)t->strings->len};
    g_array_append_val(t->strings, token->text);
    return &node->expr;
}

/* term := number | string | "(" expression ")" | indirect | SNA | name ["[" list | "(" list] */
static const Expr *parse_term(Parser *p) {
    Token token = p->token;
    if (token.kind == TOKEN_WORD && !(p->scanner.in_plus && token.symbol->word->plus)) return parse_word(p);
    if (token.kind == '*') return parse_indirect(p);
    if (accept_token(p, TOKEN_NUMBER)) return &constant_new(p->t, token.value, token.place)->expr;
    if (accept_token(p, TOKEN_STRING)) return string_term(p->t, &token);
    if (!accept_token(p, '(')) {
        fail_unexpected(p, "a number, a name or an SNA");
        return stand_in(p);
    }
    const Expr *inner = parse_expression(p);
    expect(p, ')', ")");
    node_of(inner)->is_parenthesised = true;
    return inner;
}

/* signed := {"-" | "+"} term | "~" power */
static const Expr *parse_signed(Parser *p) {
    Token sign = p->token;
    if (sign.kind != '-' && sign.kind != '+' && sign.kind != '~') return parse_term(p);
    nest(p);
    next(p);
    const Expr *operand = sign.kind == '~' ? parse_level(p, LEVEL_POWER) : parse_signed(p);
    p->nesting--;
    return sign.kind == '+'
               ? operand
               : &branch(p, sign.kind == '~' ? OP_NOT : OP_NEGATE, sign.place, &operand, 1)->expr;
}

const Expr *parse_bare_term(Parser *p) {
    Token sign = p->token;
    if (sign.kind != '-' && sign.kind != '+') return parse_term(p);
    next(p);
    Value value = p->token.value;
    if (!accept_token(p, TOKEN_NUMBER))
        fail(p, sign.place, "put the expression in parentheses", "only a number may have a sign here");
    if (sign.kind == '-') value.number = 0 - value.number;
    return &constant_new(p->t, value, sign.place)->expr;
}

static Operator operator_at(const Token *token) {
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        Operator found = operators[i];
        if (found.op == OP_COMPARE && (token->relation == KEYWORD_E || token->relation == KEYWORD_NE))
            found.level = LEVEL_EQUAL;
        if (found.token == token->kind) return found;
    }
    return (Operator){0};
}

static bool is_of_other_family(const Expr *expr, Family family) {
    for (size_t i = 0; i < G_N_ELEMENTS(operators) && !node_of(expr)->is_parenthesised; i++)
        if (operators[i].op == expr->op)
            return family && operators[i].family && operators[i].family != family;
    return false;
}

static void check_precedence(Parser *p, Place place, Family family, const Expr *const sides[2]) {
    if (p->warned_of_precedence || has_failed(p)) return;
    if (!is_of_other_family(sides[0], family) && !is_of_other_family(sides[1], family)) return;
    p->warned_of_precedence = true;
    warn_at(p->t, place, "add parentheses to say which you mean",
            "GPSS World's manual gives two orders for these operators; here arithmetic comes first, then "
            "comparisons, then logic");
}

static const Expr *parse_level(Parser *p, Level loosest) {
    nest(p);
    const Expr *left = parse_signed(p);
    for (Operator found; (found = operator_at(&p->token)).level >= loosest;) {
        Token token = p->token;
        next(p);
        const Expr *sides[] = {left, parse_level(p, found.level + (found.op != OP_POWER))};
        check_precedence(p, token.place, found.family, sides);
        Node *node = branch(p, found.op, token.place, sides, 2);
        node->expr.index = (int)token.relation;
        left = &node->expr;
    }
    p->nesting--;
    return left;
}

const Expr *parse_expression(Parser *p) { return parse_level(p, LEVEL_OR); }
