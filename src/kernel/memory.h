/* All memory belongs to the Simulation, so an error stop can jump out of any depth without a leak.
 * Running out is itself an error stop. */
#pragma once

#include "kernel/linkage.h"

/* Hands out zeroed memory, and takes it all back at once to hand out again. */
typedef struct {
    struct Slab *first, *current;
    char *next, *end;
} Arena;

void *arena_take(Simulation *sim, Arena *arena, size_t size);
void arena_rewind(Arena *arena);
void arena_free(Arena *arena);

/* Objects of one size that come and go, on an arena. Zero it when the arena is rewound. */
typedef struct {
    void *spare;
} Recycler;

void *recycler_take(Simulation *sim, Recycler *recycler, Arena *arena, size_t size);
void recycler_give(Recycler *recycler, void *object);

/* Allocations that grow or are freed singly. */
typedef struct {
    struct Allocation *first;
} Heap;

/* Like realloc, with any new bytes zeroed. */
void *SHARED(heap_resize)(Simulation *sim, Heap *heap, void *memory, size_t size);
void SHARED(heap_free)(Simulation *sim, Heap *heap, void *memory);
void heap_free_all(Simulation *sim, Heap *heap);

/* Returns an array with room for `count` elements: `array`, or a copy at least twice as large. */
void *heap_reserve(Simulation *sim, Heap *heap, void *array, size_t count, size_t element_size);
