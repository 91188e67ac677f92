#include "kernel/record/columns.h"

#include <stdio.h>
#include <string.h>

_Static_assert(STAT_COUNT <= 64, "a key has six bits for the statistic");

void column_remember(Simulation *sim, int column, uint64_t key) {
    Recorder *recorder = sim->recorder;
    void *number = (void *)((intptr_t)column + 1); // NOLINT(performance-no-int-to-ptr): never dereferenced
    map_add(sim, &sim->arena, &recorder->index, key << 6 | recorder->columns[column].statistic, number);
    recorder->findable = recorder->count;
}

int column_add(Simulation *sim, Statistic statistic, int basis, int block, const char *entity,
               const char *detail) {
    Recorder *recorder = sim->recorder;
    size_t count = (size_t)recorder->count + 1, size = strlen(entity) + (detail ? strlen(detail) + 2 : 1);
    recorder->columns = heap_reserve(sim, &sim->heap, recorder->columns, count, sizeof(Column));
    recorder->tallies = heap_reserve(sim, &sim->heap, recorder->tallies, count, sizeof(Tally));
    recorder->present = heap_reserve(sim, &sim->heap, recorder->present, count, 1);
    char *name = arena_take(sim, &sim->arena, size);
    (void)snprintf(name, size, "%s%s%s", entity, detail ? ":" : "", detail ? detail : "");
    recorder->columns[recorder->count] = (Column){statistic, name, basis, block};
    return recorder->count++;
}

Record columns_finish(Recorder *recorder) {
    const uint8_t *present = recorder->present, *end = present + recorder->count;
    for (const uint8_t *absent = present; (absent = memchr(absent, 0, (size_t)(end - absent))); absent++) {
        int basis = recorder->columns[absent - present].basis;
        recorder->tallies[absent - present] =
            (Tally){0, basis >= 0 ? recorder->tallies[basis].numerator : basis == BASIS_ONE};
    }
    return (Record){.columns = recorder->columns,
                    .column_count = recorder->count,
                    .tallies = recorder->tallies,
                    .present = present};
}
