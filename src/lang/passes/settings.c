/* What the command line adds to a model: --set, --sweep and --ratio. */
#include <math.h>

#include "lang/passes/passes.h"
#include "lang/syntax/parser.h"

/* A setting keeps the type of the constant that it replaces, since TRANSFER reads 1 and 1.0 differently. */
static SettingRange range_like(const Expr *replaced) {
    return is_number(replaced) && replaced->value.type == VALUE_REAL ? SETTING_REAL : SETTING_ANY;
}

static const Expr *replace(Translation *t, const Expr **slot, int index, SettingRange range) {
    if (*slot && (*slot)->op == OP_SETTING) error_at(t, NOWHERE, NULL, "it is set twice");
    Node *node = node_new(t, OP_SETTING, *slot ? node_of(*slot)->place : NOWHERE, NULL, 0);
    node->expr.index = index;
    ((SettingRange *)t->model.setting_ranges)[index] = range;
    return *slot = &node->expr;
}

static void set_operand(Translation *t, const Symbol *label, const char *letter, int index) {
    if (!label->label) {
        Guess guess = {.written = label->text};
        offer_names(t, &guess, KIND_BLOCK);
        error_at(t, NOWHERE, did_you_mean(t, &guess), "no block is labelled %s", label->text);
        return;
    }
    Block *block = nth_block(t, label->label);
    int position = *letter - 'A';
    const Role *role =
        position >= A && position <= H && !letter[1] ? &block_signature(block->type)->roles[position] : NULL;
    if (!role || (role->type != ROLE_NUMBER && role->type != ROLE_VALUE)) {
        error_at(t, NOWHERE, NULL, "this %s has no operand %s that is a quantity",
                 block_info[block->type].verb, letter);
        return;
    }
    bool is_fraction = block->type == BLOCK_TRANSFER_FRACTION;
    if (is_fraction) block->mode = KEYWORD_NONE;
    replace(t, &block->operands[position], index,
            is_fraction ? SETTING_FRACTION : range_like(block->operands[position]));
}

static bool is_same_selector(const Expr *left, const Expr *right) {
    return left->name ? left->name == right->name
                      : is_number(left) && is_number(right) && left->value.number == right->value.number;
}

/* The one command of the type that defines the name or initialises the savevalue, or NULL. */
static Command *only_command(Translation *t, CommandType type, const Expr *selector) {
    Command *found = NULL;
    for (unsigned i = 0; i < t->commands->len; i++) {
        Command *command = command_at(t, i);
        const Expr *target = command->operands[A];
        if (command->type != type || (type == COMMAND_INITIAL && target->op != OP_SAVEVALUE)) continue;
        if (!is_same_selector(selector, command->label ? command->label : target->arguments[0])) continue;
        if (found) {
            error_at(t, NOWHERE, "keep one of them", "the model defines it twice, on lines %d and %d",
                     found->place.line, command->place.line);
            break;
        }
        found = command;
    }
    return found;
}

static void refuse_clear(Translation *t) {
    for (unsigned i = 0; i < t->commands->len; i++) {
        const Command *command = command_at(t, i);
        if (command->type != COMMAND_CLEAR || is_word(command->operands[A], KEYWORD_OFF)) continue;
        error_at(t, NOWHERE, "put an INITIAL after it, or write CLEAR OFF",
                 "it has no INITIAL, and the CLEAR on line %d would zero it", command->place.line);
        return;
    }
}

/* At the front, but after the EQU that numbers the savevalue. */
static Command *add_initial(Translation *t, const Expr *savevalue) {
    refuse_clear(t);
    const Command *equ = only_command(t, COMMAND_EQU, savevalue->arguments[0]);
    unsigned position = equ ? (unsigned)(equ - command_at(t, 0)) + 1 : 0;
    Command command = {.type = COMMAND_INITIAL, .operands = {savevalue}};
    g_array_insert_val(t->commands, position, command);
    return command_at(t, position);
}

/* Whether a TRANSFER takes this very name or savevalue for a probability. */
static bool is_probability(const Translation *t, const Expr *target, const Expr *value) {
    if (!is_number(value) || value->value.number >= 1) return false;
    for (int number = 1; number <= block_count(t); number++) {
        const Block *block = nth_block(t, number);
        const Expr *fraction = block->operands[A];
        if (block->type != BLOCK_TRANSFER_FRACTION || block->mode || fraction->op != target->op) continue;
        if (target->count ? is_same_selector(target->arguments[0], fraction->arguments[0])
                          : is_same_selector(target, fraction))
            return true;
    }
    return false;
}

static const Expr *set_value(Translation *t, const Expr *target, const Expr **slot, int index) {
    return replace(t, slot, index, is_probability(t, target, *slot) ? SETTING_FRACTION : range_like(*slot));
}

static void set_savevalue(Translation *t, const Expr *savevalue, int index) {
    Command *initial = only_command(t, COMMAND_INITIAL, savevalue->arguments[0]);
    if (!initial) initial = add_initial(t, savevalue);
    set_value(t, savevalue, &initial->operands[B], index);
}

static void set_named_savevalue(Translation *t, Symbol *symbol, int index) {
    if (has_kind(symbol->selected, KIND_SAVEVALUE)) {
        const Expr *selector = selecting(&name_new(t, symbol, NOWHERE)->expr, KIND_SAVEVALUE);
        Node *savevalue = node_new(t, OP_SAVEVALUE, NOWHERE, &selector, 1);
        savevalue->expr.index = SNA_X;
        set_savevalue(t, &savevalue->expr, index);
        return;
    }
    Guess guess = {.written = symbol->text};
    offer_names(t, &guess, KIND_SAVEVALUE);
    error_at(t, NOWHERE, did_you_mean(t, &guess), "the model has no savevalue named %s", symbol->text);
}

static void refuse_name(Translation *t, const Symbol *symbol) {
    Guess guess = {.written = symbol->text};
    offer_names(t, &guess, KIND_NONE);
    offer_names(t, &guess, KIND_STORAGE);
    const char *hint = has_kind(symbol->selected, KIND_SAVEVALUE)
                           ? phrase(t, "did you mean X$%s?", symbol->text)
                       : symbol->label ? phrase(t, "name an operand, as in %s.A", symbol->text)
                                       : did_you_mean(t, &guess);
    error_at(t, NOWHERE, hint, "the model has no EQU or STORAGE named %s", symbol->text);
}

/* By assignment, or in a text that DoCommand may be given. */
static bool may_be_redefined(const Translation *t, const Symbol *symbol) {
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s+(EQU|STORAGE)\\b", symbol->text);
    g_autoptr(GRegex) definition = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    for (unsigned i = 0; i < t->strings->len; i++)
        if (g_regex_match(definition, g_array_index(t->strings, const char *, i), 0, NULL)) return true;
    return symbol->is_assigned;
}

static void warn_of_experiment(Translation *t, const Symbol *symbol) {
    bool conducts = false;
    for (unsigned i = 0; i < t->commands->len; i++) conducts |= command_at(t, i)->type == COMMAND_CONDUCT;
    if (conducts && may_be_redefined(t, symbol))
        warn_at(t, NOWHERE, NULL, "only its first value is replaced, and the experiment may give it another");
}

/* An EQU of a storage's name only numbers it, so the capacity is what is meant. */
static void set_name(Translation *t, Symbol *symbol, int index) {
    const Expr name = {.op = OP_NAME, .name = symbol->name};
    bool is_storage = has_kind(symbol->declared, KIND_STORAGE);
    Command *command = only_command(t, is_storage ? COMMAND_STORAGE : COMMAND_EQU, &name);
    if (!command) {
        refuse_name(t, symbol);
        return;
    }
    warn_of_experiment(t, symbol);
    if (is_storage)
        replace(t, &command->operands[A], index, SETTING_CAPACITY);
    else
        symbol->equ = set_value(t, &name, &command->operands[A], index);
}

static void apply_setting(Translation *t, const char *name, int index) {
    g_autofree char *text = g_ascii_strup(name, -1);
    g_auto(GStrv) parts = g_strsplit(text, ".", 2);
    Symbol *symbol = symbol_for(t, text);
    Parser p = {.t = t};
    if (*text && parts[1])
        set_operand(t, symbol_for(t, parts[0]), parts[1], index);
    else if (g_str_has_prefix(text, "X$"))
        set_named_savevalue(t, symbol_for(t, text + 2), index);
    else if (symbol->is_attribute && symbol->attribute == SNA_X)
        set_savevalue(t, word_term(&p, &(Token){.symbol = symbol, .place = NOWHERE}), index);
    else
        set_name(t, symbol, index);
}

void apply_settings(Translation *t) {
    const TranslateRequest *request = t->request;
    t->model.setting_ranges = allocate(t, (size_t)request->setting_count * sizeof(SettingRange));
    for (int i = 0; i < request->setting_count; i++) {
        t->option = phrase(t, "setting %s", request->settings[i]);
        apply_setting(t, request->settings[i], i);
    }
    t->option = NULL;
}

const char *model_refuses_setting(const Model *model, int index, double value) {
    SettingRange range = model->setting_ranges[index];
    if (!isfinite(value)) return "it must be a finite number";
    if (range == SETTING_FRACTION && (value < 0 || value > 1))
        return "a TRANSFER's fraction must be from 0 to 1";
    if (range == SETTING_CAPACITY && (value < 1 || value > INT32_MAX || value != trunc(value)))
        return "a storage's capacity must be a whole number from 1 to 2147483647";
    return NULL;
}

/* An entity that the model never names would spring into being, and quietly read as 0. */
static void check_entities(Translation *t, const Expr *expr, const unsigned *selected, unsigned name_count) {
    for (int i = 0; i < expr->count; i++) check_entities(t, expr->arguments[i], selected, name_count);
    const Node *node = node_of(expr);
    if (!expr->name || node->selects >= KIND_COUNT || kind_info[node->selects].declaration) return;
    unsigned kinds = (unsigned)expr->name <= name_count ? selected[expr->name - 1] : 0;
    bool may_be_computed = has_kind(kinds, KIND_NONE) || has_value(node->symbol);
    if (has_kind(kinds, node->selects) || may_be_computed) return;
    Guess guess = {.written = node->symbol->text};
    offer_names(t, &guess, node->selects);
    error_at(t, NOWHERE, did_you_mean(t, &guess), "the model has no %s named %s",
             kind_info[node->selects].noun, guess.written);
}

/* ratio := name "=" expression, whose last operation is a division */
static void add_ratio(Translation *t, const char *text, const unsigned *selected, unsigned name_count) {
    Parser p = parser_new(t, text, -1);
    Ratio ratio = {.name = p.token.kind == TOKEN_WORD ? p.token.symbol->text : NULL};
    expect(&p, TOKEN_WORD, "NAME=A/B");
    if (p.token.relation != KEYWORD_E) fail_unexpected(&p, "= after the name");
    next(&p);
    const Expr *expr = parse_expression(&p);
    if (p.token.kind != TOKEN_END) fail_unexpected(&p, "an operator");
    if (expr->op != OP_DIVIDE)
        fail(&p, NOWHERE, "put a sum in parentheses, as in N$Lost/(N$Lost+N$Done)",
             "it must be one expression divided by another");
    if (find_transaction_attribute(expr))
        fail(&p, NOWHERE, NULL, "it is read at the end of a run, when no transaction is active");
    for (unsigned i = 0; i < t->ratios->len; i++)
        if (g_array_index(t->ratios, Ratio, i).name == ratio.name)
            fail(&p, NOWHERE, NULL, "two ratios have this name");
    if (has_failed(&p)) return;
    ratio.numerator = expr->arguments[0];
    ratio.denominator = expr->arguments[1];
    g_array_append_val(t->ratios, ratio);
    check_entities(t, expr, selected, name_count);
    resolve_ratio(t, &ratio);
    check_mentions(t);
}

void add_ratios(Translation *t) {
    unsigned name_count = t->request->ratio_count ? t->named->len : 0;
    unsigned *selected = allocate(t, name_count * sizeof *selected);
    for (unsigned i = 0; i < name_count; i++) selected[i] = symbol_at(t, i)->selected;
    for (int i = 0; i < t->request->ratio_count; i++) {
        g_autofree char *text = g_utf8_make_valid(t->request->ratios[i], -1);
        t->option = phrase(t, "the ratio %s", text);
        add_ratio(t, text, selected, name_count);
    }
    t->option = NULL;
}
