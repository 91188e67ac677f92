#include "kernel/future.h"

#include <math.h>
#include <string.h>

#include "kernel/pool.h"

enum {
    FEWEST_FOR_WHEEL = 6,
    FEWEST_BUCKETS = 1 << 10,
    /* Up to this size the wheel is made sparse; past it, cache misses cost more than shared buckets. */
    SPARSE_BUCKETS = 1 << 15,
    LEAST_SAMPLE = 256,
};

/* Ticks stay exact in a double. */
static const double most_ticks = 0x1p50;

typedef struct HeapEntry {
    double due;
    Transaction *transaction;
} HeapEntry;

static void heap_put(Future *future, int index, HeapEntry entry) {
    future->heap[index] = entry;
    entry.transaction->heap_index = index;
}

static void sift_up(Future *future, int hole, HeapEntry entry) {
    for (; hole > 1 && future->heap[hole / 2].due > entry.due; hole /= 2)
        heap_put(future, hole, future->heap[hole / 2]);
    heap_put(future, hole, entry);
}

void future_heap_add(Simulation *sim, Transaction *x) {
    Future *future = &sim->future;
    future->heap =
        heap_reserve(sim, &sim->heap, future->heap, (size_t)future->heap_count + 2, sizeof(HeapEntry));
    sift_up(future, ++future->heap_count, (HeapEntry){x->due, x});
    future->heap_due = future->heap[1].due;
}

/* Sinks the hole to a leaf before refilling it, which needs one comparison a level and no branch on it. */
static Transaction *heap_remove(Future *future, int hole) {
    Transaction *removed = future->heap[hole].transaction;
    HeapEntry last = future->heap[future->heap_count];
    future->heap[future->heap_count--].due = INFINITY;
    if (last.transaction != removed) {
        for (int child; (child = 2 * hole) <= future->heap_count; hole = child) {
            child += future->heap[child + 1].due < future->heap[child].due;
            heap_put(future, hole, future->heap[child]);
        }
        sift_up(future, hole, last);
    }
    future->heap_due = future->heap[1].due;
    removed->heap_index = 0;
    return removed;
}

static Transaction *merge(Transaction *left, Transaction *right, const Transaction *end) {
    Transaction *merged = NULL, **link = &merged;
    while (left != end && right != end) {
        Transaction **sooner = right->due < left->due ? &right : &left;
        *link = *sooner;
        link = &(*sooner)->next;
        *sooner = *link;
    }
    *link = left == end ? right : left;
    return merged;
}

/* Takes up to 2^depth sorted runs from the front of a list, and merges them. */
static Transaction *merge_runs(Transaction **list, Transaction *end, int depth) {
    Transaction *sorted = *list, *last = sorted;
    while (last->next != end && last->next->due >= last->due) last = last->next;
    *list = last->next;
    last->next = end;
    for (int i = 0; i < depth && *list != end; i++) sorted = merge(sorted, merge_runs(list, end, i), end);
    return sorted;
}

Transaction *future_sort(Transaction *list, Transaction *end) {
    Transaction *second = list->next;
    if (second->next != end) return merge_runs(&list, end, 64);
    bool swap = second->due < list->due;
    Transaction *sooner = swap ? second : list, *later = swap ? list : second;
    sooner->next = later;
    later->next = end;
    return sooner;
}

/* Runs a word or two of the bitmap ahead of the cursor: first the transactions, then what they point to. */
void future_prefetch(Future *future) {
    uint64_t word = future->cursor / 64, word_mask = future->mask / 64;
    if (word == future->prefetched) return;
    future->prefetched = word;
    for (uint64_t ahead = 1; ahead <= 2; ahead++) {
        uint64_t index = (word + ahead) & word_mask;
        for (uint64_t bits = future->occupied[index]; bits; bits &= bits - 1) {
            const Transaction *x = future->buckets[64 * index + (uint64_t)__builtin_ctzll(bits)];
            __builtin_prefetch(ahead == 2 ? x : x->next);
            __builtin_prefetch(ahead == 2 ? (const void *)&x->number : x->cells);
        }
    }
}

static uint64_t tick_after(const Future *future, double time) {
    return (uint64_t)fmin(time * future->scale, most_ticks) + 1;
}

void future_gather(Simulation *sim) {
    Future *future = &sim->future;
    if (future->near == &future->never && future->on_wheel) future_turn_wheel(future);
    double due = future->heap_due;
    if (future->near->due < due) return;
    if (due == INFINITY) return; /* which a sum of huge delays can be */
    /* An empty wheel has to keep up with the clock by itself. */
    if (future->near == &future->never && tick_after(future, due) > future->cursor)
        future->cursor = tick_after(future, due);
    while (future->heap_due == due) {
        Transaction *x = heap_remove(future, 1);
        x->next = future->near;
        future->near = x;
    }
}

void future_remove(Simulation *sim, Transaction *x) {
    Future *future = &sim->future;
    future->removed++;
    x->whereabouts = AT_LARGE;
    if (x->heap_index) {
        heap_remove(future, x->heap_index);
        return;
    }
    uint64_t tick = tick_of(future, x->due), bucket = tick & future->mask;
    bool on_wheel = future->mask && tick - future->cursor <= future->mask;
    Transaction **link = on_wheel ? &future->buckets[bucket] : &future->near;
    while (*link != x) link = &(*link)->next;
    *link = x->next;
    if (!on_wheel) return;
    future->on_wheel--;
    if (future->buckets[bucket] == &future->never)
        future->occupied[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
}

static void empty(Future *future) {
    for (uint64_t word = 0; future->on_wheel && word <= future->mask / 64; word++)
        for (uint64_t *bits = &future->occupied[word]; *bits; *bits &= *bits - 1)
            future->buckets[64 * word + (uint64_t)__builtin_ctzll(*bits)] = &future->never;
    future->near = &future->never;
    future->on_wheel = 0;
    future->heap_count = 0;
    future->heap_due = future->never.due = INFINITY;
}

void future_clear(Simulation *sim) {
    Future *future = &sim->future;
    empty(future);
    future->added = future->removed;
    future->elapsed += sim->clock;
    future->cursor = 1;
}

static void rebuild(Simulation *sim, double scale, uint64_t buckets) {
    Future *future = &sim->future;
    /* Allocate first: a stop must not leave the events off their structures. */
    if (buckets > future->mask + 1) {
        future->occupied = heap_reserve(sim, &sim->heap, future->occupied, buckets / 64, sizeof(uint64_t));
        future->buckets = heap_reserve(sim, &sim->heap, future->buckets, buckets, sizeof(Transaction *));
        for (uint64_t i = future->mask ? future->mask + 1 : 0; i < buckets; i++)
            future->buckets[i] = &future->never;
    }
    empty(future);
    future->scale = scale;
    future->mask = buckets - 1;
    future->cursor = tick_after(future, sim->clock);
    /* Reading the pool in order is far quicker than following the lists. */
    for (size_t i = 0; i < sim->traffic.fresh; i++) {
        Transaction *x = pool_at(sim, i);
        if (x->whereabouts != IN_FUTURE) continue;
        x->heap_index = 0;
        future_place(sim, x, x->due);
    }
}

static bool far_apart(double a, double b, double factor) { return a > factor * b || b > factor * a; }

void future_tune(Simulation *sim) {
    Future *future = &sim->future;
    uint64_t count = future->added - future->removed;
    uint64_t instants = future->removed - future->tied - future->tuned_instants;
    double elapsed = future->elapsed + sim->clock - future->tuned_elapsed;
    /* A rebuild reads every transaction, so wait until about that many events have come or gone. */
    uint64_t traffic = instants + (count > 2 * future->tuned_count ? count : 0);
    if (instants < LEAST_SAMPLE || traffic < sim->traffic.fresh / 4) return;
    future->tuned_instants += instants;
    future->tuned_elapsed += elapsed;
    future->tuned_count = count;
    if (count < FEWEST_FOR_WHEEL - (future->scale > 0 ? 2U : 0U) || !(elapsed > 0)) {
        if (future->scale > 0) rebuild(sim, 0, 1);
        return;
    }
    /* By Little's law an event waits for about `count` others; the wheel spans eight times that. */
    uint64_t buckets = FEWEST_BUCKETS;
    while (buckets < 8 * count || (buckets < 128 * count && buckets < SPARSE_BUCKETS)) buckets *= 2;
    double ticks_between = fmin(16, (double)buckets / 8 / (double)count);
    double scale = fmin(ticks_between * (double)instants / elapsed, most_ticks / 4 / (sim->clock + elapsed));
    if (far_apart(scale, future->scale, 2) || far_apart((double)buckets, (double)future->mask + 1, 3))
        rebuild(sim, scale, buckets);
}
