#include "kernel/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernel/state.h"

typedef struct Slab {
    struct Slab *next;
    size_t size;
    alignas(max_align_t) char bytes[];
} Slab;

typedef struct Allocation {
    struct Allocation *previous, *next;
    size_t size;
    alignas(max_align_t) char bytes[];
} Allocation;

enum { FIRST_SLAB = 1 << 14, LARGEST_SLAB = 1 << 24, LARGEST_PAGE = 1 << 21 };

/* A million transactions are reached at random, and small pages would miss the TLB each time. */
static void ask_for_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % LARGEST_PAGE;
    (void)madvise(memory + skipped, (size - skipped) / LARGEST_PAGE * LARGEST_PAGE, MADV_HUGEPAGE);
#endif
}

static void *reallocate(Simulation *sim, void *memory, size_t old_size, size_t header, size_t size) {
    size_t limit = sim->settings.limits.memory;
    if (size > limit || sim->bytes_held - old_size + size > limit)
        stop(sim, "the replication needs more than %zu MiB of memory; --max-memory raises the limit",
             limit >> 20);
    void *moved = realloc(memory, header + size);
    if (!moved) stop(sim, "out of memory, with %zu MiB in use", sim->bytes_held >> 20);
    sim->bytes_held += size - old_size;
    if (size >= 2 * (size_t)LARGEST_PAGE) ask_for_huge_pages(moved, size);
    return moved;
}

/* Moves on to the first later slab that is large enough, adding one if there is none. */
static void open_slab(Simulation *sim, Arena *arena, size_t size) {
    size_t usual = FIRST_SLAB;
    Slab **link = arena->current ? &arena->current->next : &arena->first;
    while (*link && (*link)->size < size) link = &(*link)->next;
    if (arena->current) usual = arena->current->size < LARGEST_SLAB ? 2 * arena->current->size : LARGEST_SLAB;
    if (!*link) {
        size_t slab_size = size > usual ? size : usual;
        *link = reallocate(sim, NULL, 0, sizeof(Slab), slab_size);
        **link = (Slab){.size = slab_size};
    }
    arena->current = *link;
    arena->next = arena->current->bytes;
    arena->end = arena->next + arena->current->size;
}

void *arena_take(Simulation *sim, Arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || (size_t)(arena->end - arena->next) < size) open_slab(sim, arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memset(memory, 0, size);
}

void arena_rewind(Arena *arena) { *arena = (Arena){.first = arena->first}; }

void arena_free(Arena *arena) {
    for (Slab *slab = arena->first, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
}

void *recycler_take(Simulation *sim, Recycler *recycler, Arena *arena, size_t size) {
    void *object = recycler->spare;
    if (!object) return arena_take(sim, arena, size);
    memcpy(&recycler->spare, object, sizeof recycler->spare);
    return object;
}

void recycler_give(Recycler *recycler, void *object) {
    memcpy(object, &recycler->spare, sizeof recycler->spare);
    recycler->spare = object;
}

static Allocation *allocation_of(void *memory) {
    return memory ? (Allocation *)((char *)memory - offsetof(Allocation, bytes)) : NULL;
}

void *heap_resize(Simulation *sim, Heap *heap, void *memory, size_t size) {
    Allocation *old = allocation_of(memory);
    Allocation header = old ? *old : (Allocation){.next = heap->first};
    Allocation *moved = reallocate(sim, old, header.size, sizeof(Allocation), size);
    if (size > header.size) memset(moved->bytes + header.size, 0, size - header.size);
    header.size = size;
    *moved = header;
    *(moved->previous ? &moved->previous->next : &heap->first) = moved;
    if (moved->next) moved->next->previous = moved;
    return moved->bytes;
}

void heap_free(Simulation *sim, Heap *heap, void *memory) {
    Allocation *allocation = allocation_of(memory);
    if (!allocation) return;
    *(allocation->previous ? &allocation->previous->next : &heap->first) = allocation->next;
    if (allocation->next) allocation->next->previous = allocation->previous;
    sim->bytes_held -= allocation->size;
    free(allocation);
}

void heap_free_all(Simulation *sim, Heap *heap) {
    for (Allocation *allocation = heap->first, *next; allocation; allocation = next) {
        next = allocation->next;
        sim->bytes_held -= allocation->size;
        free(allocation);
    }
    heap->first = NULL;
}

void *heap_reserve(Simulation *sim, Heap *heap, void *array, size_t count, size_t element_size) {
    size_t size = array ? allocation_of(array)->size : 0, needed = count * element_size;
    if (array && needed <= size) return array;
    return heap_resize(sim, heap, array, needed > 2 * size ? needed : 2 * size);
}
