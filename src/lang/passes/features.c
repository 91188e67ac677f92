#include "lang/passes/passes.h"

static void note_class(Translation *t, Attribute class) {
    if (class == SNA_W || class == SNA_MB) t->model.uses |= USES_BLOCK_STATE;
    t->reads_entries |= class == SNA_N;
}

void note_features(Translation *t, const Expr *expr) {
    if (expr->op == OP_ATTRIBUTE) note_class(t, (Attribute)expr->index);
    if (expr->op >= OP_QUERY_EXISTS && expr->op <= OP_QUERY_MARK) t->model.uses |= USES_LOOKUP;
    if (is_distribution(expr->op)) t->model.distributions |= 1U << expr->index;
    if (expr->op != OP_DOCOMMAND) return;
    t->model.uses |= USES_ALL;
    t->has_docommand = true;
    if (is_string(expr->arguments[0])) g_array_append_val(t->typed_texts, expr->arguments[0]);
}

static unsigned block_features(const Block *block) {
    const Expr *const *operands = block->operands;
    bool waits = (block->type == BLOCK_TEST && !operands[C]) || (block->type == BLOCK_GATE && !operands[B]);
    bool orders = (block->type == BLOCK_GENERATE && operands[E]) ||
                  (block->type == BLOCK_LINK && operands[B]->op != OP_KEYWORD) ||
                  (block->type == BLOCK_ALTER && is_word(operands[C], KEYWORD_PR));
    return block_info[block->type].flags | (waits ? USES_RETRY : 0) | (orders ? USES_ORDER : 0);
}

void gather_features(Translation *t) {
    for (int number = 1; number <= block_count(t); number++) {
        t->model.uses |= block_features(nth_block(t, number));
        note_class(t, nth_block(t, number)->attribute);
    }
    for (unsigned i = 0; i < t->commands->len; i++)
        t->model.uses |= command_info[command_at(t, i)->type].flags;
    if (t->reads_entries && t->model.uses & USES_RETRY) t->model.uses |= USES_BLOCK_STATE;
    t->model.uses &= USES_ALL;
}
