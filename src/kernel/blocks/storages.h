/* Storages: ENTER, LEAVE and outages. */
#pragma once

#include "kernel/expressions/evaluate.h"
#include "kernel/level.h"

INLINE bool is_unavailable(const Storage *storage) { return USES(OUTAGES) && storage->unavailable; }

INLINE int run_enter(Simulation *sim, Transaction *x, const Block *block) {
    Storage *storage = entity_of(sim, KIND_STORAGE, block->operands[A]);
    int64_t demand = units_of(sim, block->operands[B]);
    if (demand > storage->capacity - storage->used.content || is_unavailable(storage)) {
        if (unlikely(demand > storage->capacity))
            stop(sim, "ENTER asks for %lld units, but storage %s has only %lld in all", (long long)demand,
                 label_of(sim, &storage->entity).text, (long long)storage->capacity);
        x->demand = demand;
        if (unlikely(demand < storage->least_demand)) storage->least_demand = demand;
        return refuse_onto(sim, x, block, &storage->entity, &storage->delay, priority_of(x));
    }
    admit(sim, x, block);
    level_raise(&storage->used, sim->clock, demand);
    changed(sim, &storage->entity);
    return block->next;
}

/* First fit with skip. The area must be up to date. */
INLINE void fill_storage(Simulation *sim, Storage *storage) {
    for (Transaction *x; (x = storage->delay.head);) {
        int64_t room = storage->capacity - storage->used.content;
        if (x->demand <= room) {
            chain_pop(sim, &storage->delay);
        } else {
            if (likely(room < storage->least_demand)) return;
            x = chain_first_fit(sim, &storage->delay, room);
            if (!x) {
                storage->least_demand = room + 1;
                return;
            }
            chain_remove(sim, &storage->delay, x);
        }
        level_add(&storage->used, x->demand);
        admit_waiter(sim, x);
    }
}

INLINE void offer_storage(Simulation *sim, Storage *storage) {
    level_set(&storage->used, sim->clock, storage->used.content);
    fill_storage(sim, storage);
}

INLINE int run_leave(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Storage *storage = entity_of(sim, KIND_STORAGE, block->operands[A]);
    int64_t units = units_of(sim, block->operands[B]), left = storage->used.content - units;
    if (unlikely(left < 0))
        stop(sim, "LEAVE frees %lld units, but storage %s has only %lld in use", (long long)units,
             label_of(sim, &storage->entity).text, (long long)storage->used.content);
    level_set(&storage->used, sim->clock, left);
    if (unlikely(left < storage->min)) storage->min = left;
    if (!is_unavailable(storage)) fill_storage(sim, storage);
    changed(sim, &storage->entity);
    return block->next;
}

INLINE int set_availability(Simulation *sim, Transaction *x, const Block *block, bool unavailable) {
    admit(sim, x, block);
    Storage *storage = entity_of(sim, KIND_STORAGE, block->operands[A]);
    if (storage->unavailable == unavailable) return block->next;
    storage->unavailable = unavailable;
    level_set(&storage->down, sim->clock, unavailable);
    if (!unavailable) offer_storage(sim, storage);
    changed(sim, &storage->entity);
    return block->next;
}

INLINE int run_sunavail(Simulation *sim, Transaction *x, const Block *block) {
    return set_availability(sim, x, block, true);
}

INLINE int run_savail(Simulation *sim, Transaction *x, const Block *block) {
    return set_availability(sim, x, block, false);
}
