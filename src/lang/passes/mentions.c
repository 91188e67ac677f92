#include "lang/passes/passes.h"

void offer_names(const Translation *t, Guess *guess, EntityKind kind) {
    for (unsigned i = 0; i < t->named->len; i++) {
        const Symbol *symbol = symbol_at(t, i);
        bool needs_declaration = kind < KIND_COUNT && kind_info[kind].declaration;
        bool suits = kind == KIND_BLOCK ? symbol->label
                     : kind == KIND_NONE
                         ? has_value(symbol)
                         : has_kind(needs_declaration ? symbol->declared : symbol->selected, kind);
        if (suits) guess_offer(guess, symbol->text);
    }
}

static const char *guess_name(Translation *t, const Symbol *symbol, EntityKind kind) {
    Guess guess = {.written = symbol->text};
    if (t->counts[SEVERITY_WARNING] < MOST_DIAGNOSTICS) offer_names(t, &guess, kind);
    return did_you_mean(t, &guess);
}

/* GPSS World runs a model whose missing parts are never needed. */
static Severity severity_of(const Translation *t, const Mention *mention) {
    return (mention->block ? t->reached[mention->block] : mention->is_live) ? SEVERITY_ERROR
                                                                            : SEVERITY_WARNING;
}

static void check_declared(Translation *t, const Mention *mention) {
    const Node *node = mention->node;
    const KindInfo *info = &kind_info[node->selects];
    const Symbol *symbol = node->expr.name ? node->symbol : NULL;
    if (!symbol || has_value(symbol)) {
        /* Any declaration of the kind may turn out to have this number. */
        if (!has_kind(t->declared, node->selects))
            complain(t, severity_of(t, mention), node->place,
                     phrase(t, "add a %s command", info->declaration), "the model declares no %s",
                     info->noun);
    } else if (!has_kind(symbol->declared, node->selects)) {
        const char *guess = guess_name(t, symbol, node->selects);
        complain(t, severity_of(t, mention), node->place,
                 guess ? guess : phrase(t, "declare it with %s %s", symbol->text, info->declaration),
                 "there is no %s named %s", info->noun, symbol->text);
    }
}

/* The SNA that reads what the name is used for elsewhere. */
static const char *suggest_attribute(Translation *t, const Symbol *symbol) {
    static const Attribute classes[] = {SNA_X, SNA_P, SNA_V, SNA_FN, SNA_Q, SNA_S, SNA_F, SNA_CH, SNA_LS};
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (has_kind(symbol->selected | symbol->declared, attribute_kind(classes[i])))
            return phrase(t, "did you mean %s$%s?", attribute_names[classes[i]], symbol->text);
    const char *guess = guess_name(t, symbol, KIND_NONE);
    return guess ? guess : phrase(t, "give it one with %s EQU", symbol->text);
}

static void check_quantity(Translation *t, const Mention *mention) {
    const Node *node = mention->node;
    Symbol *symbol = node->symbol;
    if (node->follows_blank) {
        error_at(t, node->place, "a comment starts with ;", "%s is read as an operand, but has no value",
                 symbol->text);
        return;
    }
    /* GPSS World computes with the number, so a model may too; an option may not. */
    complain(t, t->option ? SEVERITY_ERROR : SEVERITY_WARNING, node->place, suggest_attribute(t, symbol),
             "%s is never given a value, so it stands for its automatic number, %d or more", symbol->text,
             FIRST_AUTOMATIC_NUMBER);
    symbol->is_excused = true;
}

static void check_mention(Translation *t, const Mention *mention) {
    const Node *node = mention->node;
    const Symbol *symbol = node->symbol;
    if (symbol && symbol->is_excused) return;
    if (node->expr.op >= OP_ATTRIBUTE && node->expr.op <= OP_CELL && symbol && has_value(symbol))
        error_at(t, node->place, "multiply with #, or rename the variable",
                 "%s* is indirect addressing, but %s is also a variable", symbol->text, symbol->text);
    if (node->expr.op == OP_KEYWORD && symbol && mention->is_quantity && has_value(symbol))
        error_at(t, node->place, "rename the variable", "%s is a keyword here, but also a variable",
                 symbol->text);
    if (t->is_partial || (node->expr.op != OP_NAME && node->expr.op != OP_CONSTANT)) return;
    bool is_valueless = node->expr.op == OP_NAME && symbol && !has_value(symbol);
    if (is_valueless && node->selects == KIND_BLOCK) {
        const char *guess = guess_name(t, symbol, KIND_BLOCK);
        complain(t, severity_of(t, mention), node->place,
                 guess || !node->follows_blank ? guess : "a comment starts with ;", "no block is labelled %s",
                 symbol->text);
    }
    /* DoCommand may declare anything, and give any name a value. */
    if (t->has_docommand) return;
    if (node->selects < KIND_COUNT && kind_info[node->selects].declaration) check_declared(t, mention);
    if (is_valueless && mention->is_quantity) check_quantity(t, mention);
}

void check_mentions(Translation *t) {
    for (unsigned i = 0; i < t->mentions->len && !t->is_abandoned; i++)
        check_mention(t, &g_array_index(t->mentions, Mention, i));
    g_array_set_size(t->mentions, 0);
}
