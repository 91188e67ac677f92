/* SELECT and COUNT: searches over a range of entities. */
#pragma once

#include "kernel/blocks/routing.h"

enum { WIDEST_COUNT = 32767 };

INLINE double searched_value(Simulation *sim, const Block *block, int64_t number) {
    EntityKind kind = attribute_kind(block->attribute);
    Value value = kind == KIND_BLOCK
                      ? block_attribute(sim, block->attribute, block_numbered(sim, (double)number))
                      : entity_attribute(sim, block->attribute, entity_at(sim, kind, (double)number));
    return specified(sim, value).number;
}

/* How many qualify if `counts`; otherwise the first that does, or 0. */
INLINE int64_t search(Simulation *sim, const Block *block, bool counts) {
    Keyword mode = block->mode;
    int64_t first = whole_or(sim, block->operands[B], 0), last = whole_or(sim, block->operands[C], 0),
            found = 0;
    if (unlikely(last < first))
        stop(sim, "the range ends at %lld, before its start at %lld", (long long)last, (long long)first);
    if (unlikely(counts && last - first >= WIDEST_COUNT))
        stop(sim, "COUNT looks at %d entities at most", WIDEST_COUNT);
    charge_search(sim, last - first < WIDEST_COUNT ? last - first : WIDEST_COUNT);
    if (mode == KEYWORD_MIN || mode == KEYWORD_MAX) {
        double least = INFINITY;
        for (int64_t number = first; number <= last; number++) {
            double value = searched_value(sim, block, number) * (mode == KEYWORD_MIN ? 1 : -1);
            found = value < least ? number : found;
            least = value < least ? value : least;
        }
        return found;
    }
    bool is_condition = mode == KEYWORD_NONZERO || mode == KEYWORD_ZERO;
    double reference = is_condition ? 0 : number_or(sim, block->operands[D], 0);
    Keyword relation = mode == KEYWORD_NONZERO ? KEYWORD_NE : mode;
    for (int64_t number = first; number <= last; number++) {
        bool qualifies = holds(relation, searched_value(sim, block, number), reference);
        if (!counts && qualifies) return number;
        found += qualifies;
    }
    return found;
}

INLINE int store_search(Simulation *sim, Transaction *x, const Block *block, bool counts) {
    admit(sim, x, block);
    const Parameter *parameter = entity_of(sim, KIND_PARAMETER, block->operands[A]);
    int64_t found = search(sim, block, counts);
    if (found || !block->operands[F]) write_cell(sim, x, parameter->cell, count_value(found));
    return leave_unless(sim, block, F, !found);
}

INLINE int run_select(Simulation *sim, Transaction *x, const Block *block) {
    return store_search(sim, x, block, false);
}

INLINE int run_count(Simulation *sim, Transaction *x, const Block *block) {
    return store_search(sim, x, block, true);
}
