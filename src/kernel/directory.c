#include "kernel/directory.h"

#include <stdio.h>

#include "kernel/expressions/evaluate.h"
#include "lang/console.h"

/* Queues beyond these keep their stamps in a hash table, so that a transaction stays small among many queues.
 */
enum { MOST_STAMP_CELLS = 24 };

static const size_t entity_sizes[KIND_COUNT] = {
    [KIND_FACILITY] = sizeof(Facility),   [KIND_QUEUE] = sizeof(Queue),
    [KIND_STORAGE] = sizeof(Storage),     [KIND_TABLE] = sizeof(Table),
    [KIND_USERCHAIN] = sizeof(UserChain), [KIND_GROUP] = sizeof(Group),
    [KIND_NUMBERS] = sizeof(NumberGroup), [KIND_SWITCH] = sizeof(LogicSwitch),
    [KIND_SAVEVALUE] = sizeof(Savevalue), [KIND_MATRIX] = sizeof(Matrix),
    [KIND_FUNCTION] = sizeof(Function),   [KIND_VARIABLE] = sizeof(Variable),
    [KIND_PARAMETER] = sizeof(Parameter), [KIND_DATASTREAM] = sizeof(DataStream),
};

const char *name_text(const Simulation *sim, int name) {
    return name < sim->model->name_count ? sim->model->names[name].text : console_name(sim->console, name);
}

Value number_name(Simulation *sim, int name) {
    NameState *state = &sim->names[name];
    sim->automatic_names[sim->replication.automatic_count] = name;
    state->automatic = FIRST_AUTOMATIC_NUMBER + sim->replication.automatic_count++;
    return state->value = integer_value(state->automatic);
}

void assign_name_slowly(Simulation *sim, int name) {
    NameState *state = &sim->names[name];
    if (!state->automatic) number_name(sim, name);
    int binding = name < sim->model->name_count ? sim->model->names[name].first_binding : 0;
    state->assigned = true;
    state->freely_assigned = !binding;
    for (; binding; binding = sim->model->bindings[binding].next) sim->bound[binding] = NULL;
}

static Entity *create(Simulation *sim, EntityKind kind, int number, int name) {
    Replication *replication = &sim->replication;
    Entity *entity = arena_take(sim, &replication->arena, entity_sizes[kind]);
    entity->kind = kind;
    entity->number = number;
    entity->name = name;
    map_add(sim, &replication->arena, &replication->directory, directory_key(kind, number), entity);
    *(replication->last_entity ? &replication->last_entity->next_created : &replication->first_entity) =
        entity;
    replication->last_entity = entity;
    if (kind == KIND_PARAMETER) ((Parameter *)entity)->cell = replication->cell_count++;
    if (kind == KIND_USERCHAIN) ((UserChain *)entity)->members.kind = CHAIN_USER;
    if (kind == KIND_QUEUE)
        ((Queue *)entity)->stamp_cell =
            replication->stamp_cell_count++ < MOST_STAMP_CELLS ? replication->cell_count++ : -1;
    return entity;
}

static Entity *find_or_create(Simulation *sim, EntityKind kind, double value, int name, bool declares) {
    const KindInfo *info = &kind_info[kind];
    if (!(value >= 1 && value <= INT32_MAX))
        stop(sim, "a %s's number must be from 1 to %d, not %.15g", info->noun, INT32_MAX, value);
    int number = (int)value;
    Entity *entity = existing_entity(sim, kind, number);
    if (entity) return entity;
    if (declares || !info->declaration) return create(sim, kind, number, name);
    const Entity missing = {.number = number, .name = name};
    stop(sim, "%s %s is not declared; a %s command must come before the START", info->noun,
         label_of(sim, &missing).text, info->declaration);
}

Entity *entity_numbered(Simulation *sim, EntityKind kind, double number) {
    return find_or_create(sim, kind, number, 0, false);
}

static Entity *bind(Simulation *sim, EntityKind kind, const Expr *operand, bool declares) {
    Entity *entity = find_or_create(sim, kind, number_of(sim, operand), operand->name, declares);
    if (operand->binding) sim->bound[operand->binding] = entity;
    return entity;
}

Entity *select_entity(Simulation *sim, EntityKind kind, const Expr *operand) {
    return bind(sim, kind, operand, false);
}

Entity *declare_entity(Simulation *sim, EntityKind kind, const Expr *label) {
    return bind(sim, kind, label, true);
}

int automatic_name(const Simulation *sim, int number) {
    int index = number - FIRST_AUTOMATIC_NUMBER;
    if (index < 0 || index >= sim->replication.automatic_count) return 0;
    return sim->names[sim->automatic_names[index]].assigned ? 0 : sim->automatic_names[index];
}

Label label_of(const Simulation *sim, const Entity *entity) {
    Label label;
    int name = entity->name ? entity->name : automatic_name(sim, entity->number);
    if (name)
        (void)snprintf(label.text, sizeof label.text, "%s", name_text(sim, name));
    else
        (void)snprintf(label.text, sizeof label.text, "%d", entity->number);
    return label;
}
