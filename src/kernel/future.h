/* The future events chain. A pending transaction is in one of three structures:
 *
 *   near    a short sorted list, from which the next event is taken. With few events it is all there is.
 *   wheel   unsorted buckets, one for each tick after the near list's, with a bit for each that is occupied.
 *           It has many more buckets than events, so that its branches are predictable.
 *   heap    whatever lies beyond the wheel, or would make the near list long.
 *
 * The size of a tick follows the run. No structure orders equal times: the scheduler takes them all and
 * sorts them by `scheduled`, so the order of events never depends on where they were held. */
#pragma once

#include "kernel/state.h"

enum {
    LONGEST_NEAR_WALK = 12,
    OUT_OF_CACHE = 1 << 18, /* a wheel this large has more transactions than a core's cache holds */
};

void SHARED(future_heap_add)(Simulation *sim, Transaction *x);
/* Refills an empty near list, and moves to it what the heap has that is due no later than its head. */
void SHARED(future_gather)(Simulation *sim);
void SHARED(future_prefetch)(Future *future);
Transaction *SHARED(future_sort)(Transaction *list, Transaction *end);

void future_remove(Simulation *sim, Transaction *x);
void future_clear(Simulation *sim);
/* Fits the wheel to the number and pace of events. */
void future_tune(Simulation *sim);

/* Times are never negative, so their bits sort as they do, and integers compare sooner. */
INLINE bool earlier(double time, double other) {
    int64_t bits, other_bits;
    __builtin_memcpy(&bits, &time, sizeof bits);
    __builtin_memcpy(&other_bits, &other, sizeof other_bits);
    return bits < other_bits;
}

INLINE uint64_t tick_of(const Future *future, double time) {
    double ticks = time * future->scale;
    return (uint64_t)(int64_t)(ticks < 0x1p62 ? ticks : 0x1p62);
}

INLINE void future_place(Simulation *sim, Transaction *x, double due) {
    Future *future = &sim->future;
    uint64_t tick = future->mask ? tick_of(future, due) : 0;
    if (!future->mask || tick < future->cursor) {
        Transaction **link = &future->near;
        for (int steps = 0; earlier((*link)->due, due); link = &(*link)->next) {
            if (likely(++steps < LONGEST_NEAR_WALK)) continue;
            future_heap_add(sim, x);
            return;
        }
        x->next = *link;
        *link = x;
    } else if (likely(tick - future->cursor <= future->mask)) {
        uint64_t bucket = tick & future->mask;
        x->next = future->buckets[bucket];
        future->buckets[bucket] = x;
        future->occupied[bucket / 64] |= (uint64_t)1 << bucket % 64;
        future->on_wheel++;
    } else {
        future_heap_add(sim, x);
    }
}

INLINE void future_add(Simulation *sim, Transaction *x, double due) {
    x->due = due;
    x->scheduled = sim->future.added++;
    x->whereabouts = IN_FUTURE;
    future_place(sim, x, due);
}

/* Makes the first occupied bucket the near list, which must be empty. The wheel must not be. */
INLINE Transaction *future_turn_wheel(Future *future) {
    uint64_t tick = future->cursor, word_mask = future->mask / 64, bits;
    for (;; tick += 64) {
        uint64_t word = tick / 64, shift = tick % 64;
        bits = future->occupied[word & word_mask] >> shift | future->occupied[(word + 1) & word_mask]
                                                                 << 1 << (63 - shift);
        if (likely(bits)) break;
    }
    tick += (uint64_t)__builtin_ctzll(bits);
    uint64_t bucket = tick & future->mask;
    Transaction *list = future->buckets[bucket];
    future->buckets[bucket] = &future->never;
    future->occupied[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
    future->on_wheel--;
    future->cursor = tick + 1;
    if (unlikely(future->mask >= OUT_OF_CACHE)) future_prefetch(future);
    if (unlikely(list->next != &future->never)) {
        for (Transaction *x = list->next; x != &future->never; x = x->next) future->on_wheel--;
        list = future_sort(list, &future->never);
    }
    return future->near = list;
}

/* The earliest, still at the head of the near list with all that are due with it; `never` if there is none.
 */
INLINE Transaction *future_first(Simulation *sim) {
    Future *future = &sim->future;
    Transaction *first = future->near;
    if (likely(earlier(first->due, future->heap_due))) return first;
    future_gather(sim);
    return future->near;
}

INLINE void future_take_first(Future *future, Transaction *first) {
    future->near = first->next;
    future->removed++;
    first->whereabouts = AT_LARGE;
}
