#include "kernel/measurement.h"

#include <string.h>

#include "kernel/blocks/routing.h"

static void open_level(Level *level, double now) {
    level->early_area = level_area(level, now);
    level->early_entries = level->entries - level->content;
    level->early_max = level_max(level);
    level->max = level->content;
}

static void reset_level(Level *level, double now) {
    *level =
        (Level){.content = level->content, .since = now, .entries = level->content, .max = level->content};
}

static void restart_levels(Entity *entity, double now, void (*restart)(Level *level, double now)) {
    EntityKind kind = entity->kind;
    if (kind == KIND_FACILITY || kind == KIND_QUEUE || kind == KIND_STORAGE || kind == KIND_USERCHAIN)
        restart((Level *)level_of(entity, kind), now);
    if (kind != KIND_STORAGE) return;
    restart(&((Storage *)entity)->offered, now);
    restart(&((Storage *)entity)->down, now);
}

/* No SNA reads these, so they simply start from nothing. */
static void restart_metrics(Simulation *sim) {
    count_residents(sim);
    for (int i = 1; i <= sim->model->block_count; i++) {
        BlockState *block = &sim->blocks[i];
        block->early_entries = block->entries - block->residents;
        block->taken[0] = block->taken[1] = 0;
        block->chance = block->variance = block->transit = 0;
    }
    for (Route *route = sim->replication.first_route; route; route = route->next)
        memset(route->taken, 0, (size_t)route->count * sizeof *route->taken);
    for (Stream *stream = sim->streams_in_use; stream; stream = stream->next_in_use)
        stream->control = stream->draws = 0;
    sim->window_start = sim->clock;
}

void open_window(Simulation *sim) {
    restart_metrics(sim);
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created) {
        restart_levels(entity, sim->clock, open_level);
        if (entity->kind == KIND_QUEUE) ((Queue *)entity)->early_zeros = ((Queue *)entity)->zeros;
        if (entity->kind != KIND_TABLE) continue;
        Table *table = (Table *)entity;
        table->early = table->all;
        memcpy(table->classes + table->class_count, table->classes,
               (size_t)table->class_count * sizeof(double));
    }
    sim->warmup_due = INFINITY;
    set_horizon(sim);
}

void empty_table(Table *table) {
    table->all = table->early = (Moments){0};
    table->squares = 0;
    memset(table->classes, 0, 2 * (size_t)table->class_count * sizeof(double));
}

void reset_statistics(Simulation *sim) {
    restart_metrics(sim);
    sim->reset_time = sim->clock;
    for (int i = 1; i <= sim->model->block_count; i++) {
        sim->blocks[i].entries = sim->blocks[i].residents;
        sim->blocks[i].early_entries = 0;
        wake(sim, &sim->blocks[i].retry);
    }
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created) {
        restart_levels(entity, sim->clock, reset_level);
        if (entity->kind == KIND_QUEUE) ((Queue *)entity)->zeros = ((Queue *)entity)->early_zeros = 0;
        if (entity->kind == KIND_STORAGE) ((Storage *)entity)->min = ((Storage *)entity)->used.content;
        if (entity->kind == KIND_TABLE) empty_table((Table *)entity);
    }
}

void clear_traffic(Simulation *sim) {
    future_clear(sim);
    arena_rewind(&sim->traffic.arena);
    sim->traffic = (Traffic){.arena = sim->traffic.arena};
    memset(sim->blocks, 0, ((size_t)sim->model->block_count + 2) * sizeof(BlockState));
    sim->clock = sim->reset_time = sim->window_start = 0;
    sim->moving = NULL;
    sim->outranked = sim->watching = sim->generating = false;
    sim->watched_count = 0;
    sim->warmup_due = sim->settings.warmup > 0 ? sim->settings.warmup : INFINITY;
    sim->probe_due = sim->settings.probe_interval > 0 ? sim->settings.probe_interval : INFINITY;
    sim->replication.probes = 0;
}

static void clear_entity(Entity *entity, bool clears_values) {
    entity->retry = (Roster){0};
    const Entity kept = *entity;
    Storage *storage = (Storage *)entity;
    Matrix *matrix = (Matrix *)entity;
    switch (entity->kind) {
    case KIND_FACILITY: *(Facility *)entity = (Facility){.entity = kept}; break;
    case KIND_STORAGE:
        *storage =
            (Storage){.entity = kept, .capacity = storage->capacity, .offered.content = storage->capacity};
        break;
    case KIND_QUEUE: ((Queue *)entity)->length.content = 0; break;
    case KIND_USERCHAIN:
        *(UserChain *)entity = (UserChain){.entity = kept, .members.kind = CHAIN_USER};
        break;
    case KIND_GROUP: *(Group *)entity = (Group){.entity = kept}; break;
    case KIND_NUMBERS: *(NumberGroup *)entity = (NumberGroup){.entity = kept}; break;
    default: break;
    }
    if (!clears_values) return;
    if (entity->kind == KIND_SWITCH) ((LogicSwitch *)entity)->set = false;
    if (entity->kind == KIND_SAVEVALUE) ((Savevalue *)entity)->value = integer_value(0);
    if (entity->kind == KIND_MATRIX) memset(matrix->cells, 0, matrix->cell_count * sizeof(Value));
}

void clear_simulation(Simulation *sim, bool clears_values) {
    clear_traffic(sim);
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created)
        clear_entity(entity, clears_values);
    reset_statistics(sim);
}
