/* The metrics of facilities, storages, queues, user chains, tables and stored values. */
#include <stdio.h>

#include "kernel/directory.h"
#include "kernel/level.h"
#include "kernel/record/columns.h"

/* A larger matrix has columns for its nonzero cells only. */
enum { LARGEST_FULL_MATRIX = 4096 };

/* Each kind's statistics stand together, so its columns do too. */
static const struct {
    Statistic first, last;
} kind_statistics[KIND_COUNT] = {
    [KIND_FACILITY] = {STAT_FACILITY_UTILISATION, STAT_FACILITY_UNFINISHED},
    [KIND_QUEUE] = {STAT_QUEUE_MEAN_LENGTH, STAT_QUEUE_UNFINISHED},
    [KIND_STORAGE] = {STAT_STORAGE_UTILISATION, STAT_STORAGE_UNFINISHED},
    [KIND_USERCHAIN] = {STAT_USERCHAIN_MEAN_LENGTH, STAT_USERCHAIN_UNFINISHED},
    [KIND_TABLE] = {STAT_TABLE_MEAN, STAT_TABLE_ENTRIES},
    [KIND_SAVEVALUE] = {STAT_SAVEVALUE_VALUE, STAT_SAVEVALUE_VALUE},
    [KIND_SWITCH] = {STAT_LOGICSWITCH_VALUE, STAT_LOGICSWITCH_VALUE},
};

static int basis_of(Statistic statistic) {
    switch (statistic) {
    case STAT_FACILITY_UTILISATION:
    case STAT_STORAGE_MEAN_CONTENT:
    case STAT_QUEUE_MEAN_LENGTH:
    case STAT_USERCHAIN_MEAN_LENGTH: return DURATION_COLUMN;
    default: return statistic_info[statistic].measure == MEASURE_PLAIN ? BASIS_ONE : BASIS_ZERO;
    }
}

/* A metric's name must not depend on how a replication first reached the entity. */
static void find_aliases(Simulation *sim) {
    const Model *model = sim->model;
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created)
        entity->alias = automatic_name(sim, entity->number);
    for (int i = 0; i < model->alias_count; i++) {
        const Binding *binding = &model->bindings[model->aliases[i]];
        const NameState *name = &sim->names[binding->name];
        double number = name->assigned ? name->value.number : model->names[binding->name].label;
        Entity *entity =
            number >= 1 && number <= INT32_MAX ? existing_entity(sim, binding->kind, (int)number) : NULL;
        if (entity && !entity->alias) entity->alias = binding->name;
    }
}

/* The names that DoCommand makes are numbered afresh in each replication, so they go by their text. */
static uint64_t key_of(const Simulation *sim, const Entity *entity) {
    if (!entity->alias) return (uint64_t)entity->number << 2;
    if (entity->alias < sim->model->name_count) return (uint64_t)entity->alias << 2 | 1;
    return text_digest(name_text(sim, entity->alias)) << 2 | 2;
}

static int add_column(Simulation *sim, const Entity *entity, Statistic statistic, int basis,
                      const char *detail) {
    char number[16];
    (void)snprintf(number, sizeof number, "%d", entity->number);
    return column_add(sim, statistic, basis, 0, entity->alias ? name_text(sim, entity->alias) : number,
                      detail);
}

/* What to add to a statistic of the entity's kind to get its column. */
static int column_offset(Simulation *sim, const Entity *entity) {
    Statistic first = kind_statistics[entity->kind].first;
    uint64_t key = key_of(sim, entity);
    int column = column_find(sim->recorder, first, key);
    if (column >= 0) return column - (int)first;
    column = sim->recorder->count;
    for (Statistic statistic = first; statistic <= kind_statistics[entity->kind].last; statistic++)
        add_column(sim, entity, statistic, basis_of(statistic), NULL);
    column_remember(sim, column, key);
    return column - (int)first;
}

/* A level's figures over the measured window. */
typedef struct {
    double area, entries, max, content;
} Window;

static Window window_of(const Simulation *sim, const Level *level) {
    return (Window){level_area(level, sim->clock) - level->early_area,
                    (double)(level->entries - level->early_entries), (double)level->max,
                    (double)level->content};
}

static double at_most(double x, double most) { return x < most ? x : most; }

#define SET(statistic, numerator, denominator) \
    column_set(sim->recorder, offset + STAT_##statistic, numerator, denominator)

static void record_facility(Simulation *sim, const Facility *facility, double duration) {
    int offset = column_offset(sim, &facility->entity);
    Window busy = window_of(sim, &facility->busy);
    SET(FACILITY_UTILISATION, at_most(busy.area, duration), duration);
    SET(FACILITY_MEAN_TIME, busy.area, busy.entries);
    SET(FACILITY_ENTRIES, busy.entries, 1);
    SET(FACILITY_UNFINISHED, busy.content, busy.entries);
}

static void record_storage(Simulation *sim, const Storage *storage, double duration) {
    int offset = column_offset(sim, &storage->entity);
    Window used = window_of(sim, &storage->used);
    double offered = window_of(sim, &storage->offered).area;
    SET(STORAGE_UTILISATION, at_most(used.area, offered), offered);
    SET(STORAGE_AVAILABILITY, duration - at_most(window_of(sim, &storage->down).area, duration), duration);
    SET(STORAGE_MEAN_CONTENT, used.area, duration);
    SET(STORAGE_MEAN_TIME, used.area, used.entries);
    SET(STORAGE_MAX_CONTENT, used.max, 1);
    SET(STORAGE_ENTRIES, used.entries, 1);
    SET(STORAGE_UNFINISHED, used.content, used.entries);
}

static void record_queue(Simulation *sim, const Queue *queue, double duration) {
    int offset = column_offset(sim, &queue->entity);
    Window length = window_of(sim, &queue->length);
    SET(QUEUE_MEAN_LENGTH, length.area, duration);
    SET(QUEUE_MEAN_WAIT, length.area, length.entries);
    SET(QUEUE_ZERO_FRACTION, (double)(queue->zeros - queue->early_zeros), length.entries);
    SET(QUEUE_MAX_LENGTH, length.max, 1);
    SET(QUEUE_ENTRIES, length.entries, 1);
    SET(QUEUE_UNFINISHED, length.content, length.entries);
}

static void record_user_chain(Simulation *sim, const UserChain *chain, double duration) {
    int offset = column_offset(sim, &chain->entity);
    Window length = window_of(sim, &chain->length);
    SET(USERCHAIN_MEAN_LENGTH, length.area, duration);
    SET(USERCHAIN_MEAN_TIME, length.area, length.entries);
    SET(USERCHAIN_MAX_LENGTH, length.max, 1);
    SET(USERCHAIN_ENTRIES, length.entries, 1);
    SET(USERCHAIN_UNFINISHED, length.content, length.entries);
}

static void record_table(Simulation *sim, const Table *table) {
    int offset = column_offset(sim, &table->entity), entries = offset + STAT_TABLE_ENTRIES;
    double count = table->all.count - table->early.count;
    SET(TABLE_MEAN, table->all.sum - table->early.sum, count);
    SET(TABLE_ENTRIES, count, 1);
    for (int i = 0; i < table->class_count; i++) {
        uint64_t key = (uint64_t)entries << 24 | (uint64_t)i;
        int column = column_find(sim->recorder, STAT_TABLE_FREQUENCY, key);
        if (column < 0) {
            char class[16];
            (void)snprintf(class, sizeof class, "%d", i + 1);
            column = add_column(sim, &table->entity, STAT_TABLE_FREQUENCY, entries, class);
            column_remember(sim, column, key);
        }
        column_set(sim->recorder, column, table->classes[i] - table->classes[table->class_count + i], count);
    }
}

/* A string or UNSPECIFIED is no number to average. */
static void set_value(Simulation *sim, int column, Value value) {
    bool is_number = value.type <= VALUE_REAL;
    column_set(sim->recorder, column, is_number ? value.number : 0, is_number);
}

/* A redefined matrix may have the same cell at another offset, so its columns go by their names. */
static int cell_column(Simulation *sim, const Matrix *matrix, size_t cell) {
    char indices[12 * MOST_DIMENSIONS];
    size_t length = 0;
    for (int i = 0; i < matrix->dimensions; i++)
        length += (size_t)snprintf(indices + length, sizeof indices - length, i ? ":%zu" : "%zu",
                                   cell / matrix->strides[i] % (size_t)matrix->sizes[i] + 1);
    uint64_t key = (text_digest(indices) + key_of(sim, &matrix->entity) * 0x9e3779b97f4a7c15);
    int column = column_find(sim->recorder, STAT_MATRIX_VALUE, key);
    if (column >= 0) return column;
    column = add_column(sim, &matrix->entity, STAT_MATRIX_VALUE, BASIS_ONE, indices);
    column_remember(sim, column, key);
    return column;
}

/* Each cell's column plus 1, or 0, for a matrix of this name and shape. */
static int *cell_columns(Simulation *sim, const Matrix *matrix) {
    uint64_t key = key_of(sim, &matrix->entity);
    for (int i = 0; i < matrix->dimensions; i++)
        key = (key ^ key >> 31) * 0xbf58476d1ce4e5b9 + (uint64_t)matrix->sizes[i];
    int *columns = map_find(&sim->recorder->matrices, key);
    if (columns) return columns;
    columns = arena_take(sim, &sim->arena, matrix->cell_count * sizeof *columns);
    map_add(sim, &sim->arena, &sim->recorder->matrices, key, columns);
    return columns;
}

static void record_matrix(Simulation *sim, const Matrix *matrix) {
    int *columns = cell_columns(sim, matrix);
    for (size_t cell = 0; cell < matrix->cell_count; cell++) {
        Value value = matrix->cells[cell];
        if (matrix->cell_count > LARGEST_FULL_MATRIX && value.type <= VALUE_REAL && value.number == 0)
            continue;
        if (!columns[cell]) columns[cell] = cell_column(sim, matrix, cell) + 1;
        set_value(sim, columns[cell] - 1, value);
    }
}

void record_entities(Simulation *sim) {
    double duration = sim->clock - sim->window_start;
    find_aliases(sim);
    for (const Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created) {
        switch (entity->kind) {
        case KIND_FACILITY: record_facility(sim, (const Facility *)entity, duration); break;
        case KIND_STORAGE: record_storage(sim, (const Storage *)entity, duration); break;
        case KIND_QUEUE: record_queue(sim, (const Queue *)entity, duration); break;
        case KIND_USERCHAIN: record_user_chain(sim, (const UserChain *)entity, duration); break;
        case KIND_TABLE: record_table(sim, (const Table *)entity); break;
        case KIND_MATRIX: record_matrix(sim, (const Matrix *)entity); break;
        case KIND_SAVEVALUE:
            set_value(sim, column_offset(sim, entity) + STAT_SAVEVALUE_VALUE,
                      ((const Savevalue *)entity)->value);
            break;
        case KIND_SWITCH:
            set_value(sim, column_offset(sim, entity) + STAT_LOGICSWITCH_VALUE,
                      integer_value(((const LogicSwitch *)entity)->set));
            break;
        default: break;
        }
    }
}
