/* A hash table from 64-bit keys to pointers, on an arena. All zero is empty. */
#pragma once

#include "kernel/memory.h"

typedef struct {
    uint64_t key;
    void *value; /* NULL in a free slot */
} MapSlot;

typedef struct {
    MapSlot *slots;
    uint32_t count, mask;
} Map;

INLINE uint32_t map_home(const Map *map, uint64_t key) {
    return (uint32_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15 >> 32) & map->mask;
}

/* The key's slot, or the free one where it would go. The map must have slots. */
INLINE MapSlot *map_slot(const Map *map, uint64_t key) {
    uint32_t i = map_home(map, key);
    while (map->slots[i].value && map->slots[i].key != key) i = (i + 1) & map->mask;
    return &map->slots[i];
}

INLINE void *map_find(const Map *map, uint64_t key) { return map->slots ? map_slot(map, key)->value : NULL; }

/* The key must be new. */
void map_add(Simulation *sim, Arena *arena, Map *map, uint64_t key, void *value);
/* The key must be present. */
void map_remove(Map *map, uint64_t key);
