/* PLUS procedures, flattened into steps with jumps. */
#include "lang/syntax/parser.h"

typedef struct {
    int step;
    const Symbol *label;
    Place place;
} Goto;

typedef struct {
    Parser *p;
    Procedure procedure;
    GArray *steps, *gotos;
    GHashTable *labels; /* by Symbol: the step's index */
    bool is_cut_short;  /* the rest of the text is not PLUS */
} Body;

static void parse_statement(Body *body);

static PlusWord plus_word(const Parser *p) { return meaning_of(&p->token)->plus; }

static bool accept_word(Parser *p, PlusWord word) {
    return plus_word(p) == word && accept_token(p, TOKEN_WORD);
}

static void expect_word(Parser *p, PlusWord word, const char *wanted) {
    if (!accept_word(p, word)) fail_unexpected(p, wanted);
}

static void end_statement(Parser *p) {
    if (p->token.opens_line && p->token.kind != ';') {
        /* The next line is most likely sound, so it is not skipped. */
        if (!has_failed(p)) error_at(p->t, p->before.place, "add ;", "a PLUS statement must end in ;");
        return;
    }
    expect(p, ';', "; after the statement");
}

static int add_step(Body *body, StepType type, const Expr *expr, Place place) {
    Step step = {.type = type, .expr = expr, .number = (int)body->steps->len, .place = place};
    g_array_append_val(body->steps, step);
    return step.number;
}

static void aim(Body *body, int step, int target) { g_array_index(body->steps, Step, step).target = target; }

static void aim_here(Body *body, int step) { aim(body, step, (int)body->steps->len); }

static bool is_count(const Token *token) {
    return token->kind == TOKEN_NUMBER && token->value.type == VALUE_INTEGER && token->value.number >= 1;
}

/* Returns the number of cells. */
static double parse_sizes(Parser *p, Local *local) {
    double cells = 1;
    expect(p, '[', "the sizes in [ ]");
    do {
        if (local->dimensions == MOST_DIMENSIONS)
            fail(p, p->token.place, NULL, "a matrix has at most %d dimensions", MOST_DIMENSIONS);
        if (!is_count(&p->token)) fail_unexpected(p, "a size written as a positive whole number");
        if (has_failed(p)) return 1;
        cells *= p->token.value.number;
        local->sizes[local->dimensions++] = &constant_new(p->t, p->token.value, p->token.place)->expr;
        next(p);
    } while (accept_token(p, ','));
    expect(p, ']', "]");
    return cells;
}

/* locals := name [sizes] {"," name [sizes]} */
static void parse_locals(Body *body, bool are_matrices) {
    Parser *p = body->p;
    do {
        Place place = p->token.place;
        Symbol *symbol = parse_name(p, "a name");
        Local local = {.slot = body->procedure.slot_count};
        double cells = are_matrices ? parse_sizes(p, &local) : 1;
        if (local.slot + cells > MOST_SLOTS)
            fail(p, place, "declare a MATRIX outside the procedure",
                 "a procedure holds at most %d temporary values", MOST_SLOTS);
        if (g_hash_table_contains(p->locals, symbol))
            fail(p, place, NULL, "%s is declared twice in this procedure", symbol->text);
        if (has_failed(p)) return;
        name_of(p->t, symbol); /* the report lists it */
        body->procedure.slot_count += (int)cells;
        g_hash_table_insert(p->locals, symbol, keep_copy(p->t, &local, sizeof local));
    } while (accept_token(p, ','));
}

/* Adds the step that leaves when the condition is false. */
static int parse_condition(Body *body, PlusWord word, const char *wanted) {
    Parser *p = body->p;
    Place place = p->token.place;
    if (p->token.kind != '(') fail_unexpected(p, "a condition in parentheses");
    int step = add_step(body, STEP_JUMP_UNLESS, parse_expression(p), place);
    expect_word(p, word, wanted);
    return step;
}

/* Comments of the GPSS kind, where a statement could start. */
static void skip_comments(Parser *p) {
    while (p->token.kind == ';' || (p->token.kind == '*' && p->token.opens_line)) {
        if (p->token.is_spaced || p->token.opens_line) skip_line(&p->scanner);
        next(p);
    }
}

/* "IF" condition "THEN" statement ["ELSE" statement]. A chain of ELSE IF is not counted as nesting. */
static void parse_if(Body *body) {
    Parser *p = body->p;
    g_autoptr(GArray) leaps = g_array_new(FALSE, FALSE, sizeof(int));
    for (bool goes_on = true; goes_on;) {
        int test = parse_condition(body, PLUS_THEN, "THEN");
        parse_statement(body);
        bool has_else = plus_word(p) == PLUS_ELSE;
        if (has_else) {
            int leap = add_step(body, STEP_JUMP, NULL, p->token.place);
            g_array_append_val(leaps, leap);
            next(p);
        }
        aim_here(body, test);
        goes_on = has_else && accept_word(p, PLUS_IF);
        if (has_else && !goes_on) parse_statement(body);
    }
    for (unsigned i = 0; i < leaps->len; i++) aim_here(body, g_array_index(leaps, int, i));
}

/* "WHILE" condition "DO" statement */
static void parse_while(Body *body, Place place) {
    int test = parse_condition(body, PLUS_DO, "DO");
    parse_statement(body);
    aim(body, add_step(body, STEP_JUMP, NULL, place), test);
    aim_here(body, test);
}

/* Whether the text goes on with something that only stands outside procedures. */
static bool has_left_plus(const Parser *p) {
    PlusWord word = plus_word(p);
    if (p->token.kind == TOKEN_END || word == PLUS_PROCEDURE || word == PLUS_EXPERIMENT) return true;
    if (!p->token.opens_line || p->token.kind != TOKEN_WORD || word) return false;
    Token after = following(p);
    if (meaning_of(&after)->verb && !after.opens_line) return true;
    return p->token.symbol->word->verb && after.is_spaced && after.kind != TOKEN_RELATION &&
           after.kind != '(' && after.kind != '[';
}

/* "BEGIN" {statement} "END" ";" */
static void parse_compound(Body *body, Place place) {
    Parser *p = body->p;
    for (skip_comments(p); !body->is_cut_short && !accept_word(p, PLUS_END); skip_comments(p)) {
        body->is_cut_short = has_left_plus(p);
        if (body->is_cut_short)
            error_at(p->t, place, phrase(p->t, "add END; before line %d", p->token.place.line),
                     "this BEGIN has no END");
        else
            parse_statement(body);
    }
    if (!body->is_cut_short) end_statement(p);
}

static void parse_label(Body *body) {
    Parser *p = body->p;
    if (!g_hash_table_insert(body->labels, p->token.symbol,
                             keep_copy(p->t, &(int){(int)body->steps->len}, sizeof(int))))
        error_at(p->t, p->token.place, NULL, "the label %s is used twice in this procedure",
                 p->token.symbol->text);
    next(p);
    next(p);
    if (plus_word(p) != PLUS_END) parse_statement(body);
}

/* target "=" expression | call */
static const Expr *parse_action(Parser *p) {
    Token first = p->token;
    if (first.kind != TOKEN_WORD || plus_word(p)) fail_unexpected(p, "a statement");
    p->nesting++; /* so that a blank may stand before a call's parenthesis */
    const Expr *target = parse_bare_term(p);
    p->nesting--;
    if (target->op == OP_CALL) return target;
    if (target->op != OP_NAME && target->op != OP_LOCAL && target->op != OP_CELL &&
        target->op != OP_LOCAL_CELL)
        fail(p, first.place, "assign a user variable, and let a block copy it", "an SNA cannot be assigned");
    if (p->token.relation != KEYWORD_E) fail_unexpected(p, "= or a call");
    next(p);
    if (target->op == OP_NAME) node_of(target)->symbol->is_assigned = true;
    const Expr *sides[] = {target, parse_expression(p)};
    return &node_new(p->t, OP_ASSIGN, first.place, sides, 2)->expr;
}

static void parse_simple_statement(Body *body, Place place) {
    Parser *p = body->p;
    if (accept_word(p, PLUS_TEMPORARY)) {
        bool are_matrices = meaning_of(&p->token)->verb == command_signature(COMMAND_MATRIX);
        if (are_matrices) next(p);
        parse_locals(body, are_matrices);
    } else if (accept_word(p, PLUS_GOTO)) {
        Goto jump = {add_step(body, STEP_JUMP, NULL, place), p->token.symbol, p->token.place};
        expect(p, TOKEN_WORD, "a label");
        if (!has_failed(p)) g_array_append_val(body->gotos, jump);
    } else if (accept_word(p, PLUS_RETURN)) {
        add_step(body, STEP_RETURN, p->token.kind == ';' ? NULL : parse_expression(p), place);
    } else {
        add_step(body, STEP_EVALUATE, parse_action(p), place);
    }
    end_statement(p);
}

/* After a mistake, moves past the next ; or up to the next BEGIN or END. */
static void skip_statement(Parser *p, const char *start) {
    recover(p);
    if (p->token.start == start && p->token.kind != ';') next(p);
    while (!has_left_plus(p) && plus_word(p) != PLUS_BEGIN && plus_word(p) != PLUS_END &&
           !accept_token(p, ';'))
        next(p);
}

static void parse_statement(Body *body) {
    Parser *p = body->p;
    if (has_failed(p)) {
        skip_statement(p, NULL);
        if (plus_word(p) != PLUS_BEGIN) return;
    }
    recover(p);
    /* After THEN, ELSE, DO or a label, a ; is an empty statement unless it starts a line of comment. */
    if (p->token.kind == ';' && (!p->token.opens_line || following(p).opens_line)) {
        next(p);
        return;
    }
    skip_comments(p);
    Token first = p->token;
    nest(p);
    if (has_failed(p))
        p->t->is_abandoned = true;
    else if (accept_word(p, PLUS_BEGIN))
        parse_compound(body, first.place);
    else if (accept_word(p, PLUS_IF))
        parse_if(body);
    else if (accept_word(p, PLUS_WHILE))
        parse_while(body, first.place);
    else if (first.kind == TOKEN_WORD && following(p).kind == ':')
        parse_label(body);
    else
        parse_simple_statement(body, first.place);
    p->nesting--;
    if (has_failed(p)) skip_statement(p, first.start);
}

static void aim_gotos(Body *body) {
    for (unsigned i = 0; i < body->gotos->len; i++) {
        const Goto *jump = &g_array_index(body->gotos, Goto, i);
        const int *target = g_hash_table_lookup(body->labels, jump->label);
        if (target)
            aim(body, jump->step, *target);
        else
            error_at(body->p->t, jump->place, NULL, "this procedure has no label %s", jump->label->text);
    }
}

/* A later definition replaces an earlier one. */
static void define(Translation *t, Symbol *symbol, Body *body) {
    body->procedure.name = name_of(t, symbol);
    body->procedure.step_count = (int)body->steps->len;
    body->procedure.steps = keep_copy(t, body->steps->data, body->steps->len * sizeof(Step));
    if (!symbol->procedure)
        symbol->procedure = (int)g_array_set_size(t->procedures, t->procedures->len + 1)->len;
    g_array_index(t->procedures, Procedure, symbol->procedure - 1) = body->procedure;
}

/* ("PROCEDURE" | "EXPERIMENT") name "(" [locals] ")" statement */
void parse_procedure(Parser *p) {
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autoptr(GArray) gotos = g_array_new(FALSE, FALSE, sizeof(Goto));
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    Body body = {p, {.is_experiment = plus_word(p) == PLUS_EXPERIMENT}, steps, gotos, labels, false};
    Place place = p->token.place;
    p->locals = locals;
    p->scanner.in_plus = true;
    next(p);
    Symbol *symbol = parse_name(p, "the procedure's name");
    expect(p, '(', "( after the procedure's name");
    if (p->token.kind != ')') parse_locals(&body, false);
    expect(p, ')', ")");
    symbol->is_excused |= has_failed(p);
    body.procedure.argument_count = body.procedure.slot_count;
    parse_statement(&body);
    add_step(&body, STEP_RETURN, NULL, place);
    aim_gotos(&body);
    define(p->t, symbol, &body);

    /* The token after the body was read by the rules of PLUS. */
    p->locals = NULL;
    p->scanner = p->before;
    p->scanner.in_plus = false;
    next(p);
}
