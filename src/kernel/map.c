#include "kernel/map.h"

enum { FIRST_CAPACITY = 32, LARGEST_SPARSE = 2048 };

void map_add(Simulation *sim, Arena *arena, Map *map, uint64_t key, void *value) {
    /* A probe past the first is a mispredicted branch, so a map that fits the cache is kept sparse. */
    if ((map->mask < LARGEST_SPARSE ? 6 : 2) * map->count >= map->mask) {
        uint32_t old_capacity = map->slots ? map->mask + 1 : 0;
        uint32_t capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
        Map grown = {arena_take(sim, arena, capacity * sizeof(MapSlot)), map->count, capacity - 1};
        for (uint32_t i = 0; i < old_capacity; i++)
            if (map->slots[i].value) *map_slot(&grown, map->slots[i].key) = map->slots[i];
        *map = grown;
    }
    *map_slot(map, key) = (MapSlot){key, value};
    map->count++;
}

/* Shifts later slots back over the hole (Knuth's algorithm 6.4R), so that no tombstones pile up. */
void map_remove(Map *map, uint64_t key) {
    uint32_t hole = (uint32_t)(map_slot(map, key) - map->slots);
    for (uint32_t i = (hole + 1) & map->mask; map->slots[i].value; i = (i + 1) & map->mask) {
        if (((i - map_home(map, map->slots[i].key)) & map->mask) < ((i - hole) & map->mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].value = NULL;
    map->count--;
}
