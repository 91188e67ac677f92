/* Where strings live. They are never changed, so values share them, and a mark-and-sweep pass frees them. */
#include "kernel/expressions/strings.h"

#include <glib.h>
#include <stdio.h>

#include "kernel/expressions/evaluate.h"

enum { LEAST_GARBAGE = 1 << 20, STRING_OVERHEAD = 64 };

typedef struct {
    char *text;         /* NULL in a free slot */
    uint64_t start;     /* which START was running when it was made */
    uint32_t next_free; /* an index plus 1, or 0 */
    bool held;
} String;

typedef struct Strings {
    String *slots;
    uint32_t count, first_free;
    size_t made_bytes, kept_bytes; /* since and by the last collection */
} Strings;

static uint32_t first_made(const Simulation *sim) {
    return VALUE_STRING + (uint32_t)sim->model->string_count;
}

const char *text_of(Simulation *sim, Value value, NumberText *room) {
    if (value.type <= VALUE_REAL && fabs(value.number) < 1e15 && value.number == trunc(value.number)) {
        /* The same text as below, several times sooner. */
        (void)snprintf(room->digits, sizeof room->digits, "%lld", (long long)value.number);
        return room->digits;
    }
    if (specified(sim, value).type < VALUE_STRING)
        return g_ascii_formatd(room->digits, sizeof room->digits, "%.16g", value.number);
    if (value.type < first_made(sim)) return sim->model->strings[value.type - VALUE_STRING];
    return sim->replication.strings->slots[value.type - first_made(sim)].text;
}

Value string_value(Simulation *sim, const char *text, size_t length) {
    Replication *replication = &sim->replication;
    if (!replication->strings) replication->strings = arena_take(sim, &replication->arena, sizeof(Strings));
    Strings *strings = replication->strings;
    if (!strings->first_free) {
        strings->slots =
            heap_reserve(sim, &replication->heap, strings->slots, strings->count + 1, sizeof(String));
        strings->first_free = ++strings->count;
    }
    uint32_t index = strings->first_free - 1;
    char *copy = memcpy(heap_resize(sim, &replication->heap, NULL, length + 1), text, length);
    strings->first_free = strings->slots[index].next_free;
    strings->slots[index] = (String){.text = copy, .start = replication->running ? replication->starts : 0};
    strings->made_bytes += length + STRING_OVERHEAD;
    double number = numeric_prefix(copy, NULL);
    return (Value){isfinite(number) ? number : 0, first_made(sim) + index};
}

static void hold(Simulation *sim, uint32_t type) {
    sim->replication.strings->kept_bytes += sizeof(Value);
    if (type >= first_made(sim)) sim->replication.strings->slots[type - first_made(sim)].held = true;
}

static void mark(Simulation *sim) {
    for (int i = 1; i < sim->name_count; i++) hold(sim, sim->names[i].value.type);
    for (const Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created) {
        const Matrix *matrix = (const Matrix *)entity;
        if (entity->kind == KIND_SAVEVALUE) hold(sim, ((const Savevalue *)entity)->value.type);
        for (size_t i = 0; entity->kind == KIND_MATRIX && i < matrix->cell_count; i++)
            hold(sim, matrix->cells[i].type);
    }
    for (size_t i = 0; i < sim->traffic.fresh; i++) {
        const Transaction *x = pool_at(sim, i);
        for (int cell = 0; cell < x->cell_count; cell++)
            if (read_cell(x, cell)) hold(sim, x->cells[cell].type);
    }
}

/* Older strings may be held by the experiment that gave the START, where no marking can reach. */
void strings_collect(Simulation *sim) {
    Replication *replication = &sim->replication;
    Strings *strings = replication->strings;
    if (!strings || !replication->running || strings->made_bytes < LEAST_GARBAGE + strings->kept_bytes)
        return;
    strings->made_bytes = strings->kept_bytes = 0;
    mark(sim);
    for (uint32_t i = 0; i < strings->count; i++) {
        String *string = &strings->slots[i];
        if (string->text && !string->held && string->start == replication->starts) {
            heap_free(sim, &replication->heap, string->text);
            *string = (String){.next_free = strings->first_free};
            strings->first_free = i + 1;
        }
        if (string->text) strings->kept_bytes += strlen(string->text) + STRING_OVERHEAD;
        string->held = false;
    }
}
