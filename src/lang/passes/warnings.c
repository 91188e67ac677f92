#include "lang/passes/passes.h"

static Place place_of(const Translation *t, const Block *block) {
    return outline_of(t, block->number)->place;
}

static void warn_of_fraction(Translation *t, const Block *block) {
    const Expr *const *operands = block->operands;
    const Node *fraction = node_of(operands[A]);
    double chance = 1;
    bool is_known = known_number(operands[A], &chance);
    if (operands[A]->name && !has_value(fraction->symbol) && !operands[B] && !operands[C])
        warn_at(t, fraction->place, phrase(t, "write TRANSFER ,%s", fraction->symbol->text),
                "with no comma before it the label is read as a fraction, and nothing jumps");
    else if (!operands[B] && !operands[C])
        warn_at(t, fraction->place, "a jump needs a comma before its destination",
                "both exits of this TRANSFER are the next block");
    else if (!operands[C] && operands[B]->name && chance > 0)
        warn_at(t, fraction->place,
                phrase(t, "to send that fraction to %s, write two commas before it",
                       node_of(operands[B])->symbol->text),
                "the fraction is the share that goes to the next block; %s gets the rest",
                node_of(operands[B])->symbol->text);
    else if (is_known && chance == 1 && operands[A]->op == OP_CONSTANT &&
             operands[A]->value.type == VALUE_INTEGER)
        warn_at(t, fraction->place, "write 1.0 for always, or .001",
                "a whole number counts in thousandths, so 1 is 0.1%%");
}

/* QUEUE Q1 takes its queue's number from the length of queue 1. */
static void warn_of_own_attribute(Translation *t, const Block *block) {
    const Expr *expr = block->operands[A];
    if (!expr || expr->op != OP_ATTRIBUTE || !is_number(expr->arguments ? expr->arguments[0] : NULL)) return;
    Attribute class = (Attribute)expr->index;
    if ((class != SNA_Q && class != SNA_F && class != SNA_S) ||
        attribute_kind(class) != node_of(expr)->selects)
        return;
    const char *noun = kind_info[attribute_kind(class)].noun;
    warn_at(t, node_of(expr)->place, "a name with an underscore is always free",
            "this is the SNA %s, not a name: the content of one %s gives the number of another",
            attribute_names[class], noun);
}

static void warn_of_flow(Translation *t, const Block *block) {
    int number = block->number;
    if (!t->reached[number]) {
        if (t->reached[number - 1])
            warn_at(t, place_of(t, block), "check the TRANSFER or GENERATE that should lead here",
                    "no transaction can reach this block");
        return;
    }
    if (!falls_through(block) || block->type == BLOCK_EXECUTE) return;
    if (number == block_count(t))
        warn_at(t, place_of(t, block), "add a TERMINATE or a TRANSFER",
                "a transaction that leaves this block runs off the end of the model");
    else if (nth_block(t, number + 1)->type == BLOCK_GENERATE)
        warn_at(t, place_of(t, block), "add a TERMINATE or a TRANSFER",
                "a transaction that leaves this block enters a GENERATE, which is an error stop");
}

/* Equal for operands that select the same entity, or 0 if that is not known. */
static int64_t identity(const Expr *expr) {
    double number = 0;
    if (known_number(expr, &number)) return (int64_t)CLAMP(number, 0, INT32_MAX);
    return expr->op == OP_NAME && !has_value(node_of(expr)->symbol) ? -expr->name : 0;
}

static void warn_of_unpaired(Translation *t, BlockType taking, BlockType giving, BlockType also_giving,
                             const char *effect) {
    g_autoptr(GHashTable) given = g_hash_table_new(g_int64_hash, g_int64_equal);
    int64_t *identities = allocate(t, ((size_t)block_count(t) + 1) * sizeof *identities);
    for (int number = 1; number <= block_count(t); number++) {
        const Block *block = nth_block(t, number);
        if (block->type != giving && block->type != also_giving) continue;
        identities[number] = identity(block->operands[A]);
        if (!identities[number]) return;
        g_hash_table_add(given, &identities[number]);
    }
    for (int number = 1; number <= block_count(t); number++) {
        const Block *block = nth_block(t, number);
        if (block->type != taking || !t->reached[number]) continue;
        identities[number] = identity(block->operands[A]);
        if (identities[number] && g_hash_table_add(given, &identities[number]))
            warn_at(t, node_of(block->operands[A])->place,
                    phrase(t, "add a %s, or check its spelling", block_info[giving].verb),
                    "this %s has no %s, so %s", block_info[taking].verb, block_info[giving].verb, effect);
    }
}

bool counts_down(const Block *block) {
    double count = 1;
    known_number(block->operands[A], &count);
    return block->type == BLOCK_TERMINATE && block->operands[A] && count >= 1;
}

static void warn_of_endless_start(Translation *t) {
    if (t->request->until > 0) return;
    for (int number = 1; number <= block_count(t); number++)
        if (t->reached[number] && counts_down(nth_block(t, number))) return;
    Place place = {0};
    for (unsigned i = t->commands->len; i--;)
        if (command_at(t, i)->type == COMMAND_START) place = command_at(t, i)->place;
    if (place.line || t->request->start)
        warn_at(t, place, "write TERMINATE 1 where a transaction should count, or give --until",
                "no TERMINATE that can be reached lowers the count, so nothing ends the START");
}

static void warn_of_coupled_seeds(Translation *t, const Command *command) {
    for (int i = B; i < SEEDED_GENERATORS; i++) {
        for (int earlier = A; earlier < i; earlier++) {
            double first = 0, second = 0;
            if (!known_number(command->operands[earlier], &first) ||
                !known_number(command->operands[i], &second))
                continue;
            if (first != second && first + second != INT32_MAX) continue;
            warn_at(t, node_of(command->operands[i])->place,
                    "--sweep shares random numbers between scenarios",
                    "in GPSS World these %s seeds couple streams %d and %d; here every stream is independent",
                    first == second ? "equal" : "antithetic", earlier + 1, i + 1);
            return;
        }
    }
}

void warn_of_mistakes(Translation *t) {
    for (int number = 1; number <= block_count(t); number++) {
        const Block *block = nth_block(t, number);
        if (block->type == BLOCK_TRANSFER_FRACTION) warn_of_fraction(t, block);
        warn_of_own_attribute(t, block);
        warn_of_flow(t, block);
    }
    warn_of_unpaired(t, BLOCK_ENTER, BLOCK_LEAVE, BLOCK_LEAVE, "the storage only fills");
    warn_of_unpaired(t, BLOCK_QUEUE, BLOCK_DEPART, BLOCK_DEPART, "the queue only grows");
    warn_of_unpaired(t, BLOCK_SEIZE, BLOCK_RELEASE, BLOCK_RETURN, "the facility is never free again");
    warn_of_endless_start(t);
    for (unsigned i = 0; i < t->commands->len; i++)
        if (command_at(t, i)->type == COMMAND_RMULT) warn_of_coupled_seeds(t, command_at(t, i));
}
