#include <math.h>

#include "lang/passes/passes.h"
#include "random/distributions.h"
#include "random/stream.h"

/* The statement whose expressions are being resolved. */
typedef struct {
    Translation *t;
    const char *name, *part; /* which name its draw sites */
    int block;
    bool is_live;
    const Expr *conducted;
} Owner;

static const char *const letters[MOST_OPERANDS] = {"A", "B", "C", "D", "E", "F", "G", "H"};

static int add_site(Translation *t, const char *name) {
    DrawSite site = {name, text_digest(name)};
    g_array_append_val(t->sites, site);
    return (int)t->sites->len - 1;
}

static int new_site(const Owner *owner) {
    Translation *t = owner->t;
    const char *stem = phrase(t, "%s.%s", owner->name, owner->part);
    int *count = g_hash_table_lookup(t->site_counts, stem);
    if (!count) g_hash_table_insert(t->site_counts, (char *)stem, count = allocate(t, sizeof *count));
    return add_site(t, phrase(t, "%s#%d", stem, ++*count));
}

static void give_site(const Owner *owner, Expr *expr) {
    Variate variate = expr->op == OP_EXPONENTIAL ? VARIATE_EXPONENTIAL
                      : expr->op == OP_NORMAL    ? VARIATE_NORMAL
                                                 : VARIATE_UNIFORM;
    expr->site = owner->t->parent ? SITE_COMMANDS + (int)variate : new_site(owner);
}

static int add_binding(Translation *t, Binding binding) {
    g_array_append_val(t->bindings, binding);
    return (int)t->bindings->len - 1;
}

static int name_binding(Translation *t, EntityKind kind, int name) {
    int *first = &g_array_index(t->names, Name, name).first_binding;
    for (int i = *first; i; i = g_array_index(t->bindings, Binding, i).next)
        if (g_array_index(t->bindings, Binding, i).kind == kind) return i;
    return *first = add_binding(t, (Binding){kind, name, *first});
}

static int number_binding(Translation *t, EntityKind kind, int number) {
    struct Entry {
        int64_t key;
        int binding;
    } wanted = {(int64_t)number * KIND_COUNT + kind, 0};
    const struct Entry *found = g_hash_table_lookup(t->numbered_bindings, &wanted);
    if (found) return found->binding;
    wanted.binding = add_binding(t, (Binding){kind, 0, 0});
    g_hash_table_add(t->numbered_bindings, keep_copy(t, &wanted, sizeof wanted));
    return wanted.binding;
}

static void bind(Translation *t, Node *node) {
    Expr *expr = &node->expr;
    if (node->selects >= KIND_COUNT || !(expr->name || is_number(expr))) return;
    if (!expr->name && !(expr->value.number >= 1 && expr->value.number <= INT32_MAX))
        error_at(t, node->place, NULL, "a %s's number must be from 1 to %d", kind_info[node->selects].noun,
                 INT32_MAX);
    else if (!t->parent)
        expr->binding = expr->name ? name_binding(t, node->selects, expr->name)
                                   : number_binding(t, node->selects, (int)expr->value.number);
}

/* Only what cannot fail, and exactly as the kernel computes it. */
static void fold(Expr *expr) {
    if (!expr->count || !is_number(expr->arguments[0]) || !is_number(expr->arguments[expr->count - 1]))
        return;
    Value left = expr->arguments[0]->value, right = expr->arguments[expr->count - 1]->value;
    Value result = {NAN, left.type == VALUE_REAL || expr->op == OP_DIVIDE ? VALUE_REAL : right.type};
    if (expr->op == OP_NEGATE) result.number = 0 - left.number;
    if (expr->op == OP_ADD) result.number = left.number + right.number;
    if (expr->op == OP_SUBTRACT) result.number = left.number - right.number;
    if (expr->op == OP_MULTIPLY) result.number = left.number * right.number;
    if (expr->op == OP_DIVIDE && right.number != 0) result.number = left.number / right.number;
    if (isfinite(result.number)) *expr = (Expr){.op = OP_CONSTANT, .value = result};
}

static void refuse_call(Translation *t, const Node *call) {
    const Symbol *symbol = call->symbol;
    Guess guess = {.written = symbol->text};
    if (symbol->word->calls_dll) {
        error_at(t, call->place, "write the routine as a PLUS procedure",
                 "%s calls into a Windows DLL, which gpssmc cannot do", symbol->text);
    } else if (symbol->word->is_gpss_h || symbol->word->is_class) {
        error_at(t, call->place, "docs/gpss-world.md shows the GPSS World form",
                 "%s( ) is GPSS/H, not GPSS World", symbol->text);
    } else if (!symbol->is_excused && !t->is_partial && !t->is_abandoned) {
        offer_builtins(&guess);
        for (unsigned i = 0; i < t->named->len; i++)
            if (symbol_at(t, i)->procedure) guess_offer(&guess, symbol_at(t, i)->text);
        error_at(t, call->place,
                 has_kind(symbol->declared, KIND_MATRIX) ? "a matrix's indices stand in [ ]"
                                                         : did_you_mean(t, &guess),
                 "there is no procedure named %s", symbol->text);
    }
}

static bool check_count(Translation *t, const Node *call, int least, int most, const char *usage) {
    const Expr *expr = &call->expr;
    if (expr->count >= least && expr->count <= most) return true;
    const char *comma = expr->count > most ? decimal_comma_hint(t, expr->arguments, expr->count) : NULL;
    if (!call->symbol->is_excused)
        error_at(t, call->place,
                 comma && usage ? phrase(t, "%s; %s", usage, comma)
                 : comma        ? comma
                                : usage,
                 "%s takes %s%d argument%s, not %d", call->symbol->text, least < most ? "at least " : "",
                 least, least == 1 ? "" : "s", expr->count);
    return false;
}

static const char *usage_of(Translation *t, const Builtin *builtin) {
    if (!is_distribution(builtin->op)) return NULL;
    const DistributionInfo *info = &distribution_info[builtin->index];
    g_auto(GStrv) parts = g_strsplit_set(info->parameters, "+%#", -1);
    g_autofree char *parameters = g_strjoinv("", parts);
    return phrase(t, "write %s(stream,%s)", info->name, parameters);
}

static void link_builtin(Translation *t, Node *call) {
    const Builtin *builtin = &call->symbol->word->builtin;
    Expr *expr = &call->expr;
    if (expr->count < builtin->least || expr->count > builtin->most) {
        check_count(t, call, builtin->least, builtin->most, usage_of(t, builtin));
        return;
    }
    expr->op = builtin->op;
    expr->index = builtin->index;
    if (expr->op >= OP_OPEN && expr->op <= OP_SEEK) selecting(expr->arguments[0], KIND_DATASTREAM);
    if (expr->op == OP_ANOVA || expr->op == OP_EFFECTS) selecting(expr->arguments[0], KIND_MATRIX);
    if (expr->op == OP_QUERY_PARAMETER) selecting(expr->arguments[1], KIND_PARAMETER);
}

static void link_call(const Owner *owner, Node *call) {
    Translation *t = owner->t;
    const Symbol *symbol = call->symbol;
    const GArray *procedures = (t->parent ? t->parent : t)->procedures;
    const Procedure *procedure =
        symbol->procedure ? &g_array_index(procedures, Procedure, symbol->procedure - 1) : NULL;
    if (procedure) {
        call->expr.index = symbol->procedure - 1;
        check_count(t, call, procedure->argument_count, procedure->argument_count, NULL);
    } else if (symbol->word->builtin.op) {
        link_builtin(t, call);
    } else {
        refuse_call(t, call);
        return;
    }
    bool is_experiment = procedure && procedure->is_experiment;
    if (is_experiment && &call->expr != owner->conducted)
        error_at(t, call->place, "or define it as a PROCEDURE",
                 "%s is an EXPERIMENT, which only CONDUCT may call", symbol->text);
    if (!is_experiment && &call->expr == owner->conducted)
        error_at(t, call->place, "SHOW calls a procedure", "%s is not an EXPERIMENT", symbol->text);
}

/* A name's automatic number may be passed on, or compared with another name's, but is no quantity. */
static bool computes_with(const Expr *expr, int argument) {
    if (expr->op == OP_COMPARE && (expr->index == KEYWORD_E || expr->index == KEYWORD_NE))
        return is_number(expr->arguments[1 - argument]);
    if (expr->op == OP_CELL) return argument > 0;
    return (expr->op >= OP_LOCAL_CELL && expr->op <= OP_OR) ||
           (expr->op >= OP_DISTRIBUTION && expr->op <= OP_TAN) || expr->op == OP_RANDOM;
}

static void check_target(Translation *t, const Expr *target) {
    const Node *node = node_of(target);
    if (target->name && node->symbol->label)
        error_at(t, node->place, "rename one of them", "%s labels a block, so it cannot be given a value",
                 node->symbol->text);
}

/* Returns the height of what is left after folding. */
static int resolve(const Owner *owner, const Expr *tree, bool is_quantity) {
    if (!tree) return 0;
    Translation *t = owner->t;
    Node *node = node_of(tree);
    Expr *expr = &node->expr;
    if (expr->op == OP_CALL) link_call(owner, node);
    if (expr->op == OP_ASSIGN) check_target(t, expr->arguments[0]);
    if (expr->op == OP_RANDOM || is_distribution(expr->op)) give_site(owner, expr);
    int height = 0;
    for (int i = 0; i < expr->count; i++) {
        int below = resolve(owner, expr->arguments[i], computes_with(expr, i));
        height = MAX(height, below);
    }
    if (expr->op == OP_NAME && node->symbol->label) {
        expr->op = OP_CONSTANT;
        expr->index = node->symbol->label;
        expr->value = integer_value(expr->index);
    }
    fold(expr);
    bind(t, node);
    note_features(t, expr);
    Mention mention = {node, owner->block, owner->is_live, is_quantity};
    if (node->symbol || expr->binding) g_array_append_val(t->mentions, mention);
    return expr->count ? height + 1 : 1;
}

static bool is_quantity_in(const Block *block, int position) {
    if (block->type == BLOCK_TEST && position <= B)
        return (block->mode != KEYWORD_E && block->mode != KEYWORD_NE) ||
               is_number(block->operands[1 - position]);
    bool is_added = block->mode == KEYWORD_ADD || block->mode == KEYWORD_SUBTRACT;
    RoleType role = block_signature(block->type)->roles[position].type;
    return role == ROLE_NUMBER || (is_transfer(block) && position == A) || (role == ROLE_VALUE && is_added);
}

static void resolve_block(Translation *t, Block *block) {
    bool has_spread = (block->type == BLOCK_GENERATE || block->type == BLOCK_ADVANCE) && block->operands[B];
    Owner owner = {t,   outline_of(t, block->number)->name, letters[has_spread ? B : A], block->number, false,
                   NULL};
    if (has_spread || block->type == BLOCK_TRANSFER_FRACTION || block->type == BLOCK_TRANSFER_PICK)
        block->site = new_site(&owner);
    for (int i = 0; i < MOST_OPERANDS; i++) {
        if (!block->operands[i]) continue;
        owner.part = letters[i];
        if (block_signature(block->type)->roles[i].type == ROLE_NAME) check_target(t, block->operands[i]);
        resolve(&owner, block->operands[i], is_quantity_in(block, i));
    }
}

static int resolve_points(Owner *owner, const FunctionPoints *points) {
    int height = 0;
    owner->part = "POINTS";
    for (int i = 0; i < points->count; i++) {
        int x = resolve(owner, points->x[i], true);
        int y = resolve(owner, points->y[i], false);
        height = MAX(height, MAX(x, y));
    }
    return height;
}

static bool keeps_operand(const Command *command) {
    EntityKind kind = command->label ? node_of(command->label)->selects : KIND_NONE;
    return kind == KIND_VARIABLE || kind == KIND_FUNCTION || command->type == COMMAND_TABLE ||
           command->type == COMMAND_INTEGRATE;
}

void resolve_command(Translation *t, Command *command) {
    const Node *label = node_of(command->label);
    Owner owner = {t, label ? label->symbol->text : command_info[command->type].verb, NULL, 0, true, NULL};
    if (command->type == COMMAND_CONDUCT) owner.conducted = command->operands[A];
    if (label && label->selects == KIND_NONE) {
        check_target(t, command->label);
    } else if (label) {
        resolve(&owner, command->label, false);
        owner.is_live = !keeps_operand(command) || has_kind(label->symbol->selected, label->selects);
    }
    int heights[MOST_OPERANDS];
    for (int i = 0; i < MOST_OPERANDS; i++) {
        owner.part = letters[i];
        heights[i] = resolve(&owner, command->operands[i],
                             command_signature(command->type)->roles[i].type == ROLE_NUMBER);
    }
    if (!keeps_operand(command) || !command->operands[A]) return;
    int points_height = command->points ? resolve_points(&owner, command->points) : 0;
    command->definition = (Definition){command->operands[A], t->parent ? 0 : (int)t->roots->len,
                                       MAX(heights[A], points_height)};
    g_array_append_val(t->roots, command->definition);
}

static void resolve_procedure(Translation *t, Procedure *procedure) {
    const Symbol *symbol = symbol_named(t, procedure->name);
    Owner owner = {t, symbol->text, "BODY", 0, symbol->is_called, NULL};
    for (int i = 0; i < procedure->step_count; i++) {
        const Step *step = &procedure->steps[i];
        int height = resolve(&owner, step->expr, step->type == STEP_JUMP_UNLESS);
        procedure->height = MAX(procedure->height, height);
    }
}

void resolve_ratio(Translation *t, const Ratio *ratio) {
    resolve(&(Owner){t, ratio->name, "NUMERATOR", 0, true, NULL}, ratio->numerator, true);
    resolve(&(Owner){t, ratio->name, "DENOMINATOR", 0, true, NULL}, ratio->denominator, true);
}

void resolve_model(Translation *t) {
    add_site(t, "TIES");
    for (int variate = 0; variate < VARIATE_COUNT; variate++)
        add_site(t, phrase(t, "DOCOMMAND#%d", variate + 1));
    for (int number = 1; number <= block_count(t); number++) resolve_block(t, nth_block(t, number));
    for (unsigned i = 0; i < t->commands->len; i++) resolve_command(t, command_at(t, i));
    for (unsigned i = 0; i < t->procedures->len; i++)
        resolve_procedure(t, &g_array_index(t->procedures, Procedure, i));
}
