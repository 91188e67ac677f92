/* A statement's operator and operands, read by the roles that model/verbs.h gives them. */
#include "lang/syntax/parser.h"

/* One more than any verb takes, so that a surplus can be described. */
enum { MOST_WRITTEN = MOST_OPERANDS + 1 };

/* An operand before its role is known. A lone word may yet be a keyword, so it has no `expr`. */
typedef struct {
    Token first;
    const char *end; /* NULL where omitted */
    const Expr *expr;
    Keyword sign; /* KEYWORD_ADD or KEYWORD_SUBTRACT after it, or KEYWORD_PER_MILLE before it */
    bool follows_blank;
    int skipped; /* blanks beside a comma so far: GPSS World leaves an operand out for each */
} Written;

typedef struct {
    Written at[MOST_WRITTEN];
    int count;
} WrittenList;

static char letter(int position) { return (char)('A' + position); }

static const char *spell_keywords(Translation *t, KeywordSet set) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (Keyword keyword = 1; keyword < KEYWORD_COUNT; keyword++)
        if (has_keyword(set, keyword))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", keyword_names[keyword]);
    return phrase(t, "%s", text->str);
}

static void fail_for_operator(Parser *p, const Signature *verb) {
#define ROW(name, tested, nonzero) ", " #name
    static const char conditions[] = CONDITIONS(ROW);
#undef ROW
    const char *keywords = spell_keywords(p->t, verb->operators);
    if (p->token.kind == TOKEN_BAD) fail_unexpected(p, "an operator");
    fail(p, p->token.place,
         phrase(p->t, "write one of %s%s, then a blank", keywords,
                verb->takes_condition ? &conditions[*keywords ? 0 : 2] : ""),
         "%s needs an operator before its operands", verb->info->verb);
}

static void parse_operator(Parser *p, const Signature *verb, Operands *result) {
    if (!verb->operators && !verb->takes_condition) return;
    const Word *word = meaning_of(&p->token);
    Token after = following(p);
    bool is_keyword = has_keyword(verb->operators, word->keyword);
    if (touches(&after, '$') || touches(&after, '*') ||
        !(is_keyword || (verb->takes_condition && word->condition))) {
        if (verb->needs_operator) fail_for_operator(p, verb);
        return;
    }
    if (!verb->needs_operator && (after.kind == ',' || ends_line(&after))) return;
    result->mode = is_keyword ? word->keyword : word->condition;
    result->attribute = word->tested;
    next(p);
    if (touches(&p->token, ',')) next(p);
}

static bool ends_operand(const Token *token) {
    return token->is_spaced || token->kind == ',' || ends_line(token);
}

static bool is_lone_word(const Parser *p) {
    if (p->token.kind != TOKEN_WORD) return false;
    Token after = following(p);
    if (after.kind == '(')
        return after.is_spaced && !p->token.symbol->word->builtin.op && p->token.symbol->attribute != SNA_MX;
    return ends_operand(&after) || after.kind == '+' || after.kind == '-';
}

static void fail_for_bare_call(Parser *p, const Written *written) {
    const Symbol *symbol = written->first.symbol;
    if (symbol->word->is_class || symbol->word->is_gpss_h)
        fail_as_gpss_h(p, written->first.place, phrase(p->t, "%s( )", symbol->text));
    fail(p, written->first.place,
         phrase(p->t, "write (%.*s)", (int)(written->end - written->first.start), written->first.start),
         "a call needs outer parentheses when it is an operand");
}

/* operand := ["."] term ["+" | "-"] */
static void parse_operand(Parser *p, Written *written) {
    written->first = p->token;
    if (accept_token(p, '.')) written->sign = KEYWORD_PER_MILLE;
    if (!written->sign && is_lone_word(p))
        next(p);
    else
        written->expr = parse_bare_term(p);
    written->end = p->before.at;
    if (written->expr && written->expr->op == OP_CALL && written->first.kind == TOKEN_WORD)
        fail_for_bare_call(p, written);
    if (ends_operand(&p->token)) return;

    Token token = p->token, after = following(p);
    if ((token.kind == '+' || token.kind == '-') && ends_operand(&after)) {
        written->sign = token.kind == '+' ? KEYWORD_ADD : KEYWORD_SUBTRACT;
        written->end = token.end;
        next(p);
    } else if (token.kind == TOKEN_RELATION ||
               (token.kind < TOKEN_END && strchr("+-#/\\@^&|", token.kind) && *token.end != '/')) {
        fail(p, token.place, "put the whole operand in parentheses",
             "an expression needs outer parentheses when it is an operand");
    } else {
        fail_unexpected(p, "a comma");
    }
}

static void fail_for_surplus(Parser *p, const Signature *verb, int most, Place place, const char *hint) {
    if (most)
        fail(p, place, hint, "%s takes at most %d operand%s here", verb->info->verb, most,
             most > 1 ? "s" : "");
    else
        fail(p, place, hint, "%s takes no operands", verb->info->verb);
}

/* After a blank, what cannot be an operand is most likely prose or a spaced-out expression. */
static void check_after_blank(Parser *p, const Signature *verb, int position) {
    int most = 0;
    for (const Signature *row = verb; row; row = row->next) most = MAX(most, row->role_count);
    Token after = following(p);
    if (p->token.kind == '*' && (position >= most || after.is_spaced)) fail_unexpected(p, "an operand");
    if (p->token.kind < TOKEN_END && strchr("+-#/\\@^", p->token.kind) && after.is_spaced)
        fail(p, p->token.place, "put the whole operand in parentheses; a comment starts with ;",
             "a blank ends an operand");
    if (position >= most) fail_for_surplus(p, verb, most, p->token.place, "a comment starts with ;");
}

static const char *spell_list(Translation *t, const WrittenList *list, bool with_gaps) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0, commas = 0; i < list->count; i++) {
        const Written *written = &list->at[i];
        for (; written->end && commas < i + (with_gaps ? written->skipped : 0); commas++)
            g_string_append_c(text, ',');
        if (written->end)
            g_string_append_len(text, written->first.start, written->end - written->first.start);
    }
    return phrase(t, "%s", text->str);
}

/* list := [operand] {("," | blank) [operand]} */
static void parse_written(Parser *p, const Signature *verb, WrittenList *list) {
    Place first_gap = {0};
    int position = 0, skipped = 0;
    for (bool is_first = true, after_operand = false; !ends_line(&p->token); is_first = false) {
        bool is_comma = p->token.kind == ',';
        if (p->token.is_spaced && !is_first && (is_comma || !after_operand) && !skipped++)
            first_gap = p->before.place;
        if (is_comma) {
            next(p);
            position++;
        } else {
            position += after_operand;
            if (after_operand || !verb->role_count) check_after_blank(p, verb, position);
            if (position >= MOST_WRITTEN) fail_for_surplus(p, verb, verb->role_count, p->token.place, NULL);
            if (has_failed(p)) return;
            list->at[position] = (Written){.follows_blank = after_operand, .skipped = skipped};
            parse_operand(p, &list->at[position]);
            list->count = position + 1;
        }
        after_operand = !is_comma;
    }
    if (list->count && list->at[list->count - 1].skipped)
        fail(p, first_gap,
             phrase(p->t, "write %s or, as GPSS World reads it, %s", spell_list(p->t, list, false),
                    spell_list(p->t, list, true)),
             "a blank beside a comma makes GPSS World skip an operand");
}

static Keyword keyword_in(const Role *role, const Written *written) {
    Keyword keyword = written->end && !written->expr ? written->first.symbol->word->keyword : KEYWORD_NONE;
    return has_keyword(role->keywords, keyword) ? keyword : KEYWORD_NONE;
}

static bool fits(const Role *role, const Written *written) {
    if (!written->end) return !role->is_required;
    if (role->type == ROLE_CLASS) return !written->expr && written->first.symbol->word->is_class;
    if (role->type == ROLE_NAME) return !written->expr && !written->first.symbol->is_attribute;
    return role->type == ROLE_WORD ? keyword_in(role, written) != KEYWORD_NONE : role->type != ROLE_NONE;
}

/* The position of the first operand that does not fit, or MOST_WRITTEN. */
static int first_misfit(const Signature *row, const WrittenList *list) {
    for (int i = 0; i < MOST_OPERANDS; i++)
        if (!fits(&row->roles[i], &list->at[i])) return i;
    return list->count == MOST_WRITTEN ? MOST_OPERANDS : MOST_WRITTEN;
}

/* The first row that fits, or else the one that fits furthest. A keyword in operand A settles the matter. */
static const Signature *choose_row(const Signature *verb, const WrittenList *list, Keyword mode) {
    const Signature *best = verb;
    for (const Signature *row = verb->next; row; row = row->next) {
        if (keyword_in(&row->roles[A], &list->at[A])) return row;
        if ((!mode || row->operators) && first_misfit(row, list) > first_misfit(best, list)) best = row;
    }
    return best;
}

static const char *describe(Translation *t, const Role *role) {
    static const char *const descriptions[] = {
        [ROLE_BLOCK] = "a block",           [ROLE_PLACE] = "a block",
        [ROLE_NUMBER] = "a number",         [ROLE_VALUE] = "a value",
        [ROLE_FIELD] = "PR or a parameter", [ROLE_CLASS] = "an SNA class alone, such as Q",
        [ROLE_NAME] = "a user variable",    [ROLE_NONE] = "empty here"};
    if (role->type == ROLE_WORD) return spell_keywords(t, role->keywords);
    return role->type == ROLE_ENTITY ? phrase(t, "a %s", kind_info[role->selects].noun)
                                     : descriptions[role->type];
}

static void fail_for_misfit(Parser *p, const Signature *row, const WrittenList *list, int position,
                            Place verb_place) {
    const Written *written = &list->at[position];
    const Expr *exprs[MOST_WRITTEN];
    for (int i = 0; i < MOST_WRITTEN; i++) exprs[i] = list->at[i].expr;
    const char *hint = written->follows_blank ? "a comment starts with ;" : NULL;
    if (position >= row->role_count)
        fail_for_surplus(p, row, row->role_count, written->first.place,
                         hint ? hint : decimal_comma_hint(p->t, exprs, list->count));
    else if (written->end)
        fail(p, written->first.place, hint, "operand %c of %s must be %s", letter(position), row->info->verb,
             describe(p->t, &row->roles[position]));
    else
        fail(p, verb_place, NULL, "%s needs operand %c, %s", row->info->verb, letter(position),
             describe(p->t, &row->roles[position]));
}

static void take_sign(Parser *p, Operands *result, const Written *written, int position) {
    const Signature *row = result->signature;
    bool is_fraction = row->is_block && row->type == BLOCK_TRANSFER_FRACTION && position == A;
    if (written->sign == KEYWORD_PER_MILLE ? is_fraction : row->roles[position].takes_sign)
        result->mode = written->sign;
    else
        fail(p, written->first.place, NULL, "operand %c of %s cannot %s", letter(position), row->info->verb,
             written->sign == KEYWORD_PER_MILLE ? "start with a point" : "end in + or -");
}

static const Expr *in_role(Parser *p, Operands *result, const Written *written, int position) {
    const Signature *row = result->signature;
    const Role *role = &row->roles[position];
    bool has_condition = result->mode == KEYWORD_NONZERO || result->mode == KEYWORD_ZERO;
    if (written->sign) take_sign(p, result, written, position);
    if (role->type == ROLE_CLASS) {
        if (!has_condition) result->attribute = written->first.symbol->word->class;
        result->has_class = true;
        return NULL;
    }
    Keyword keyword = keyword_in(role, written);
    /* FUNCTION's B, such as C24 or M1, is neither a name nor an SNA. */
    bool is_shape = !row->is_block && row->type == COMMAND_FUNCTION && position == B && !written->expr;
    if (keyword || is_shape) {
        Node *node = node_new(p->t, OP_KEYWORD, written->first.place, NULL, 0);
        node->expr.index = (int)keyword;
        node->symbol = written->first.symbol;
        return &node->expr;
    }
    const Expr *expr = written->expr ? written->expr : word_term(p, &written->first);
    node_of(expr)->follows_blank = written->follows_blank;
    bool is_gated = row->is_block && row->type == BLOCK_GATE && position == A;
    return selecting(expr, is_gated ? attribute_kind(result->attribute) : role->selects);
}

/* Nobody pads an operand with zeros, so 10,000 or 1,05 was meant as one number. */
static void warn_of_split_number(Parser *p, const Written *before, const Written *written) {
    const char *digits = written->first.start;
    if (!is_number(before->expr) || !is_number(written->expr) || digits[0] != '0' ||
        !g_ascii_isdigit(digits[1]))
        return;
    warn_at(p->t, written->first.place,
            "write a number with no separator of thousands, and a point for a decimal comma",
            "this is read as an operand of its own, not as part of the number before it");
}

Operands parse_operands(Parser *p, const Signature *verb, Place place) {
    Operands result = {.signature = verb};
    if (verb->roles[A].type == ROLE_EXPRESSION) {
        result.operands[A] = parse_expression(p);
        if (!ends_line(&p->token)) fail_unexpected(p, "an operator");
        return result;
    }
    WrittenList list = {0};
    parse_operator(p, verb, &result);
    parse_written(p, verb, &list);
    if (has_failed(p)) return result;
    result.signature = choose_row(verb, &list, result.mode);
    int misfit = first_misfit(result.signature, &list);
    if (misfit < MOST_WRITTEN) fail_for_misfit(p, result.signature, &list, misfit, place);
    for (int i = 0; i < list.count && !has_failed(p); i++)
        if (list.at[i].end) result.operands[i] = in_role(p, &result, &list.at[i], i);
    for (int i = B; i < list.count && !has_failed(p); i++)
        warn_of_split_number(p, &list.at[i - 1], &list.at[i]);
    return result;
}
