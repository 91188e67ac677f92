#include "lang/passes/passes.h"

/* Ranges of TRANSFER PICK and ALL past this many successors in all count as computed, to bound the memory. */
enum { MOST_SUCCESSORS = 4 * MOST_BLOCKS };

typedef struct {
    Translation *t;
    GArray *successors; /* of the present block */
    size_t total;
    bool has_computed_jump;
} Flow;

/* The block that a destination is known to be, or 0. An omitted one is the next block. */
static int fixed_block(const Translation *t, const Block *block, const Expr *destination) {
    double number = !destination ? block->next : is_number(destination) ? destination->value.number : 0;
    return number >= 1 && number < block_count(t) + 1 ? (int)number : 0;
}

bool is_transfer(const Block *block) {
    return block->type >= BLOCK_TRANSFER && block->type <= BLOCK_TRANSFER_FRACTION;
}

/* Whether a TRANSFER has both B and C as exits. */
static bool is_two_way(const Block *block) {
    return block->type == BLOCK_TRANSFER_FRACTION || block->type == BLOCK_TRANSFER_BOTH ||
           block->type == BLOCK_TRANSFER_SIMULTANEOUS;
}

bool falls_through(const Block *block) {
    const Expr *const *operands = block->operands;
    if (block_info[block->type].flags & VERB_NO_NEXT) return false;
    if (!is_transfer(block) || !operands[B]) return true;
    bool never_takes_c = is_number(operands[A]) && operands[A]->value.number <= 0;
    return is_two_way(block) && !operands[C] && !never_takes_c;
}

static const Expr *alternate_exit(const Block *block) {
    const Signature *signature = block_signature(block->type);
    for (int i = signature->role_count; i--;)
        if (signature->roles[i].type == ROLE_BLOCK) return block->operands[i];
    return NULL;
}

static void set_routing(const Translation *t, Block *block) {
    if (!(block_info[block->type].flags & VERB_CHOOSES)) return;
    const Expr *const *operands = block->operands;
    int exits[2] = {0};
    if (is_transfer(block)) {
        bool is_jump = block->type == BLOCK_TRANSFER || block->type == BLOCK_TRANSFER_SUBROUTINE;
        block->is_routing_site = !is_jump || (operands[B] && operands[B]->op != OP_CONSTANT);
        for (int i = 0; i < 2 && is_two_way(block); i++) exits[i] = fixed_block(t, block, operands[B + i]);
    } else if (alternate_exit(block)) {
        block->is_routing_site = true;
        exits[0] = block->type == BLOCK_LINK ? block->number : fixed_block(t, block, NULL);
        exits[1] = fixed_block(t, block, alternate_exit(block));
    }
    if (exits[0] && exits[1]) memcpy(block->exits, exits, sizeof exits);
}

static void add_successor(Flow *flow, const Block *block, const Expr *destination) {
    int number = fixed_block(flow->t, block, destination);
    bool is_missing_label =
        destination && destination->op == OP_NAME && !has_value(node_of(destination)->symbol);
    flow->has_computed_jump |= destination && !is_number(destination) && !is_missing_label;
    for (unsigned i = 0; i < flow->successors->len; i++)
        if (g_array_index(flow->successors, int, i) == number) return;
    if (number) g_array_append_val(flow->successors, number);
}

static void add_range(Flow *flow, const Block *block) {
    const Expr *const *operands = block->operands;
    int first = fixed_block(flow->t, block, operands[B]);
    int last =
        operands[C] || block->type == BLOCK_TRANSFER_PICK ? fixed_block(flow->t, block, operands[C]) : first;
    double step = !operands[D] ? 1 : is_number(operands[D]) ? operands[D]->value.number : 0;
    if (!first || last < first || step < 1 || step > MOST_BLOCKS || flow->total > MOST_SUCCESSORS) {
        flow->has_computed_jump = true;
        return;
    }
    for (int number = first; number <= last; number += (int)step)
        g_array_append_val(flow->successors, number);
}

static void set_successors(Flow *flow, const Block *block, BlockOutline *outline) {
    const Signature *signature = block_signature(block->type);
    g_array_set_size(flow->successors, 0);
    flow->has_computed_jump |= block->type == BLOCK_TRANSFER_FUNCTION ||
                               block->type == BLOCK_TRANSFER_PARAMETER || block->type == BLOCK_EXECUTE;
    if (block->type == BLOCK_TRANSFER_PICK || block->type == BLOCK_TRANSFER_ALL) {
        add_range(flow, block);
    } else {
        if (falls_through(block)) add_successor(flow, block, NULL);
        for (int i = 0; i < signature->role_count; i++)
            if (signature->roles[i].type == ROLE_BLOCK && block->operands[i])
                add_successor(flow, block, block->operands[i]);
    }
    flow->total += flow->successors->len;
    outline->successor_count = (int)flow->successors->len;
    outline->successors = keep_copy(flow->t, flow->successors->data, flow->successors->len * sizeof(int));
}

static void reach(Translation *t, GArray *found, int number) {
    if (t->reached[number]) return;
    t->reached[number] = true;
    g_array_append_val(found, number);
}

static void find_reached(Translation *t, bool reaches_all) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    t->reached = allocate(t, (size_t)block_count(t) + 1);
    t->reached[0] = true;
    /* A threshold of INTEGRATE makes transactions too. */
    for (unsigned i = 0; i < t->commands->len; i++)
        reaches_all |= command_at(t, i)->type == COMMAND_INTEGRATE &&
                       command_at(t, i)->operands[B] != command_at(t, i)->operands[D];
    for (int number = 1; number <= block_count(t); number++)
        if (reaches_all || nth_block(t, number)->type == BLOCK_GENERATE) reach(t, found, number);
    for (unsigned i = 0; i < found->len; i++) {
        const BlockOutline *outline = outline_of(t, g_array_index(found, int, i));
        for (int k = 0; k < outline->successor_count; k++) reach(t, found, outline->successors[k]);
    }
}

void trace_flow(Translation *t) {
    g_autoptr(GArray) successors = g_array_new(FALSE, FALSE, sizeof(int));
    Flow flow = {t, successors, 0, false};
    for (int number = 1; number <= block_count(t); number++) {
        Block *block = nth_block(t, number);
        BlockOutline *outline = outline_of(t, number);
        set_routing(t, block);
        set_successors(&flow, block, outline);
        outline->is_routing_site = block->is_routing_site;
        outline->is_pick = block->type == BLOCK_TRANSFER_PICK;
    }
    /* A faulty line may have been a GENERATE or a jump. */
    find_reached(t, flow.has_computed_jump || t->counts[SEVERITY_ERROR]);
}
