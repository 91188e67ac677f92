#include <math.h>

#include "lang/passes/passes.h"

typedef bool Predicate(const Expr *expr);

static const Expr *find(const Expr *expr, Predicate *is_wanted) {
    if (!expr || is_wanted(expr)) return expr;
    const Expr *found = NULL;
    for (int i = 0; i < expr->count && !found; i++) found = find(expr->arguments[i], is_wanted);
    return found;
}

static bool is_attribute(const Expr *expr) { return expr->op >= OP_ATTRIBUTE && expr->op <= OP_CELL; }

static bool reads_transaction(const Expr *expr) {
    Attribute class = (Attribute)expr->index;
    return (expr->op == OP_ATTRIBUTE || expr->op == OP_PARAMETER) &&
           (attribute_kind(class) == KIND_PARAMETER || class == SNA_MB || class == SNA_XN1 ||
            class == SNA_A1 || class == SNA_PR || class == SNA_M1);
}

const Expr *find_transaction_attribute(const Expr *expr) { return find(expr, reads_transaction); }

static void require(Translation *t, const Block *block, bool condition, int operand, const char *reason) {
    const BlockOutline *outline = outline_of(t, block->number);
    if (condition && !block->operands[operand])
        error_at(t, outline->place, NULL, "%s needs operand %c %s", outline->verb, 'A' + operand, reason);
}

static void forbid(Translation *t, const Block *block, bool condition, int operand, const char *reason) {
    if (condition && block->operands[operand])
        error_at(t, node_of(block->operands[operand])->place, NULL, "%s cannot have operand %c %s",
                 outline_of(t, block->number)->verb, 'A' + operand, reason);
}

static bool seeks_extreme(const Block *block) {
    return block->mode == KEYWORD_MIN || block->mode == KEYWORD_MAX;
}

/* A search of a group compares the attribute in operand `field` with the value in the next. */
static void check_search(Translation *t, const Block *block, int field) {
    bool is_extreme = seeks_extreme(block);
    require(t, block, is_extreme || block->operands[field + 1], field, "for the attribute to look at");
    require(t, block, !is_extreme && block->operands[field] && block->type != BLOCK_SCAN, field + 1,
            "for the value to compare with");
    forbid(t, block, is_extreme, field + 1, "with MIN or MAX");
}

static void check_unlink(Translation *t, const Block *block) {
    const Expr *which = block->operands[D];
    bool is_whole =
        is_word(which, KEYWORD_BACK) || (which && which->op == OP_ATTRIBUTE && which->index == SNA_BV);
    require(t, block, block->operands[E], D, "for the parameter to compare");
    forbid(t, block, is_whole, E, "when D is BACK or a BV");
    if (is_whole && block->mode)
        error_at(t, node_of(which)->place, NULL, "UNLINK cannot have an operator when D is BACK or a BV");
}

static void check_range_search(Translation *t, const Block *block) {
    const BlockOutline *outline = outline_of(t, block->number);
    bool has_condition = block->mode == KEYWORD_NONZERO || block->mode == KEYWORD_ZERO;
    EntityKind kind = attribute_kind(block->attribute);
    require(t, block, !has_condition && !seeks_extreme(block), D, "for the value to compare with");
    if (has_condition && block->attribute == SNA_MB)
        error_at(t, outline->place, NULL, "M and NM are operators of GATE only");
    else if (kind == KIND_NONE || kind == KIND_MATRIX || kind == KIND_GENERATOR)
        error_at(t, outline->place, "use a class that takes one entity's number, such as Q or FR",
                 "%s cannot look through the SNA class %s", outline->verb, attribute_names[block->attribute]);
}

static void check_generate(Translation *t, const Block *block) {
    require(t, block, !block->operands[D], A, "for the interval, or D for a number of transactions");
    for (int i = A; i <= E; i++) {
        const Expr *found = find_transaction_attribute(block->operands[i]);
        if (found)
            error_at(t, node_of(found)->place, "use a savevalue",
                     "GENERATE cannot read %s: its transaction does not exist yet",
                     attribute_names[found->index]);
    }
}

/* TRANSFER 0,25,Label would never go to Label. */
static void check_fraction(Translation *t, const Block *block) {
    const char *hint = decimal_comma_hint(t, block->operands, 2);
    if (hint && block->operands[A]->value.number == 0)
        error_at(t, node_of(block->operands[A])->place, hint, "a decimal comma is not allowed");
}

void check_block(Translation *t, const Block *block) {
    const Expr *const *operands = block->operands;
    switch (block->type) {
    case BLOCK_ALTER: check_search(t, block, E); break;
    case BLOCK_REMOVE: check_search(t, block, D); break;
    case BLOCK_SCAN: check_search(t, block, B); break;
    case BLOCK_UNLINK: check_unlink(t, block); break;
    case BLOCK_COUNT:
    case BLOCK_SELECT: check_range_search(t, block); break;
    case BLOCK_GENERATE: check_generate(t, block); break;
    case BLOCK_TRANSFER_FRACTION: check_fraction(t, block); break;
    case BLOCK_PREEMPT: require(t, block, operands[E], C, "for where RE sends the owner"); break;
    case BLOCK_FUNAVAIL:
        require(t, block, is_word(operands[B], KEYWORD_RE), C, "for where RE sends the owner");
        require(t, block, is_word(operands[G], KEYWORD_RE), H, "for where RE sends those who wait");
        forbid(t, block, !is_word(operands[G], KEYWORD_RE), H, "unless G is RE");
        break;
    default: break;
    }
}

/* NULL unless all are numbers. */
static double *fixed_values(Translation *t, const Expr *const *list, int count) {
    double *values = allocate(t, (size_t)count * sizeof *values);
    for (int i = 0; i < count; i++) {
        if (!is_number(list[i])) return NULL;
        values[i] = list[i]->value.number;
    }
    return values;
}

static const char *unfixed_fault(const Expr *point) {
    const Expr *equ = point->name ? node_of(point)->symbol->equ : NULL;
    return equ && equ->op == OP_SETTING
               ? "a C function's points are fixed when the model is read, so --set and --sweep cannot change "
                 "them"
               : "a C function's points must be numbers, or names that keep one value";
}

static bool is_list(const FunctionPoints *points) { return points->type == 'L' || points->type == 'M'; }

static const char *x_fault(const FunctionPoints *points, int i) {
    const Expr *x = points->x[i], *before = points->x[MAX(i - 1, 0)];
    if (is_list(points))
        return is_number(x) && x->value.number == i + 1
                   ? NULL
                   : "a list function's x values must be 1, 2, 3 and so on";
    if (!is_number(x)) return points->type == 'C' ? unfixed_fault(x) : NULL;
    if (is_number(before) && x->value.number < before->value.number)
        return points->is_random ? "the x values must not fall: they are cumulative probabilities"
                                 : "the x values must not fall";
    if (!points->is_random) return NULL;
    if (x->value.number < 0 || x->value.number > 1)
        return "a random function's x values are probabilities, from 0 to 1";
    return points->type == 'C' && i == 0 && x->value.number != 0 ? "a random C function's first x must be 0"
                                                                 : NULL;
}

static bool check_points(Translation *t, const FunctionPoints *points) {
    for (int i = 0; i < points->count; i++) {
        const char *fault = x_fault(points, i);
        if (fault) error_at(t, node_of(points->x[i])->place, NULL, "%s", fault);
        if (fault) return false;
        if (points->type != 'C' || is_number(points->y[i])) continue;
        error_at(t, node_of(points->y[i])->place, "type E takes any expression", "%s",
                 unfixed_fault(points->y[i]));
        return false;
    }
    return true;
}

static double random_mean(const FunctionPoints *points) {
    const double *x = points->fixed_x, *y = points->fixed_y;
    int last = points->count - 1;
    double mean = x[0] * y[0] + (1 - x[last]) * y[last];
    for (int i = 1; i <= last; i++)
        mean += (x[i] - x[i - 1]) * (points->type == 'C' ? (y[i - 1] + y[i]) / 2 : y[i]);
    return mean;
}

/* Interpolation needs its points beforehand, so a name must keep one value. */
static void fix_name(const Expr *expr) {
    double number = 0;
    if (known_number(expr, &number))
        node_of(expr)->expr = (Expr){.op = OP_CONSTANT, .value = real_value(number)};
}

static void complete_function(Translation *t, const Command *command) {
    FunctionPoints *points = (FunctionPoints *)command->points;
    const Node *argument = node_of(command->operands[A]);
    points->is_random = argument->expr.op == OP_RANDOM && !argument->is_parenthesised;
    if (points->is_random && is_list(points))
        error_at(t, argument->place, "use type D or E", "a list function cannot have a random argument");
    for (int i = 0; i < points->count && points->type == 'C'; i++) {
        fix_name(points->x[i]);
        fix_name(points->y[i]);
    }
    if (!check_points(t, points)) return;
    double *x = fixed_values(t, points->x, points->count);
    points->fixed_x = x;
    points->fixed_y = fixed_values(t, points->y, points->count);
    int last = points->count - 1;
    if (points->is_random && x && points->type != 'C' && x[last] < 1) {
        warn_at(t, node_of(points->x[last])->place, "x values are cumulative, and end at 1",
                "the probabilities stop short of 1, so the last point takes the rest");
        x[last] = 1;
    }
    if (points->is_random && x && points->fixed_y) points->mean = random_mean(points);
}

/* Operands from `first` to `last` are counts, sizes or seeds. */
static void check_counts(Translation *t, const Command *command, int first, int last) {
    const char *verb = command_info[command->type].verb;
    for (int i = first; i <= last; i++) {
        const Expr *expr = command->operands[i], *attribute = find(expr, is_attribute);
        if (attribute)
            error_at(t, node_of(attribute)->place, "write a number, or a name set by EQU",
                     "%s is a command, not a block, and cannot take an SNA", verb);
        if (is_number(expr) && (expr->value.number < 1 || expr->value.number != trunc(expr->value.number)))
            error_at(t, node_of(expr)->place, NULL, "operand %c of %s must be a positive whole number",
                     'A' + i, verb);
    }
}

static void check_table(Translation *t, const Command *command) {
    const Expr *width = command->operands[C];
    check_counts(t, command, D, D);
    if (is_number(width) && width->value.number <= 0)
        error_at(t, node_of(width)->place, NULL, "the width of a table's classes must be positive");
}

static void check_pair(Translation *t, const Command *command, int first) {
    if (!command->operands[first] != !command->operands[first + 1])
        error_at(t, command->place, NULL,
                 "INTEGRATE's operands %c and %c, a threshold and a block, go together", 'A' + first,
                 'B' + first);
}

static void check_matrix(Translation *t, const Command *command) {
    check_counts(t, command, B, G);
    for (int i = E; i <= G; i++)
        if (command->operands[i] && !command->operands[i - 1])
            error_at(t, node_of(command->operands[i])->place, NULL, "the size before this one is missing");
}

void check_command(Translation *t, Command *command) {
    const Expr *found = NULL;
    switch (command->type) {
    case COMMAND_FUNCTION: complete_function(t, command); break;
    case COMMAND_START:
    case COMMAND_STEP:
    case COMMAND_STORAGE: check_counts(t, command, A, A); break;
    case COMMAND_RMULT: check_counts(t, command, A, G); break;
    case COMMAND_MATRIX: check_matrix(t, command); break;
    case COMMAND_QTABLE:
    case COMMAND_TABLE: check_table(t, command); break;
    case COMMAND_INTEGRATE:
        check_pair(t, command, B);
        check_pair(t, command, D);
        break;
    case COMMAND_INITIAL:
        for (int i = A; i <= B && !found; i++) found = find_transaction_attribute(command->operands[i]);
        if (found)
            error_at(t, node_of(found)->place, NULL, "INITIAL is a command, and has no transaction to read");
        break;
    case COMMAND_CONDUCT:
        if (command->operands[A]->op != OP_CALL)
            error_at(t, node_of(command->operands[A])->place, "write CONDUCT Name()",
                     "CONDUCT needs a call of an EXPERIMENT");
        break;
    default: break;
    }
}
