/* Commands that declare entities and give values. */
#include "kernel/blocks/storages.h"
#include "kernel/expressions/operations.h"
#include "kernel/measurement.h"
#include "kernel/script/commands.h"

enum { MOST_CLASSES = 1000000 };

static int size_of(Simulation *sim, const Expr *operand, const char *what, int most) {
    double size = number_of(sim, operand);
    if (!(size >= 1 && size < most + 1.0)) stop(sim, "%s must be from 1 to %d, not %.15g", what, most, size);
    return (int)size;
}

void define_storage(Simulation *sim, const Command *command) {
    Storage *storage = (Storage *)declare_entity(sim, KIND_STORAGE, command->label);
    storage->capacity = size_of(sim, command->operands[A], "the capacity", INT32_MAX);
    level_set(&storage->offered, sim->clock, storage->capacity);
    sim->replication.storages_changed |= sim->traffic.primed;
}

/* This waits for the START, because a CLEAR may follow the new capacity as well as precede it. */
void settle_storages(Simulation *sim) {
    sim->replication.storages_changed = false;
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created) {
        if (entity->kind != KIND_STORAGE) continue;
        Storage *storage = (Storage *)entity;
        if (storage->used.content > storage->capacity)
            stop(sim, "storage %s has %lld units in use, more than its new capacity of %lld; CLEAR first",
                 label_of(sim, entity).text, (long long)storage->used.content, (long long)storage->capacity);
        if (!storage->unavailable) offer_storage(sim, storage);
        changed(sim, entity);
    }
}

static void feed_from(Table *table, Queue *queue) {
    if (table->queue) {
        Table **link = &table->queue->tables;
        while (*link != table) link = &(*link)->next_of_queue;
        *link = table->next_of_queue;
    }
    table->queue = queue;
    if (!queue) return;
    table->next_of_queue = queue->tables;
    queue->tables = table;
}

void define_table(Simulation *sim, const Command *command) {
    Table *table = (Table *)declare_entity(sim, KIND_TABLE, command->label);
    bool of_queue = command->type == COMMAND_QTABLE;
    feed_from(table, of_queue ? entity_of(sim, KIND_QUEUE, command->operands[A]) : NULL);
    table->argument = of_queue ? (Definition){0} : command->definition;
    table->first_limit = number_of(sim, command->operands[B]);
    table->width = number_of(sim, command->operands[C]);
    if (!(table->width > 0)) stop(sim, "the width of a class must be positive, not %.15g", table->width);
    table->class_count = size_of(sim, command->operands[D], "the number of classes", MOST_CLASSES);
    table->classes = heap_resize(sim, &sim->replication.heap, table->classes,
                                 2 * (size_t)table->class_count * sizeof(double));
    empty_table(table);
}

void define_matrix(Simulation *sim, const Command *command) {
    Matrix *matrix = (Matrix *)declare_entity(sim, KIND_MATRIX, command->label);
    heap_free(sim, &sim->replication.heap, matrix->cells);
    *matrix = (Matrix){.entity = matrix->entity};
    double cells = 1;
    for (; matrix->dimensions < MOST_DIMENSIONS && command->operands[B + matrix->dimensions];
         matrix->dimensions++)
        cells *= matrix->sizes[matrix->dimensions] =
            size_of(sim, command->operands[B + matrix->dimensions], "a size", INT32_MAX);
    matrix->cells =
        heap_resize(sim, &sim->replication.heap, NULL, (size_t)fmin(cells, 0x1p58) * sizeof(Value));
    matrix->cell_count = 1;
    for (int i = matrix->dimensions - 1; i >= 0; i--) {
        matrix->strides[i] = matrix->cell_count;
        matrix->cell_count *= (size_t)matrix->sizes[i];
    }
    changed(sim, &matrix->entity);
}

void define_function(Simulation *sim, const Command *command) {
    Function *function = (Function *)declare_entity(sim, KIND_FUNCTION, command->label);
    Heap *heap = &sim->replication.heap;
    heap_free(sim, heap, function->aliases);
    function->aliases = NULL;
    function->sampled = NULL;
    function->argument = command->definition;
    function->points = command->points;
    if (!command->points->fixed_x)
        function->x = heap_reserve(sim, heap, function->x, (size_t)command->points->count, sizeof(double));
}

void define_variable(Simulation *sim, const Command *command) {
    Variable *variable = (Variable *)declare_entity(sim, KIND_VARIABLE, command->label);
    variable->definition = command->definition;
    variable->is_boolean = command->type == COMMAND_BVARIABLE;
}

void obey_equ(Simulation *sim, const Command *command) {
    assign_name(sim, command->label->name, evaluate(sim, command->operands[A]));
}

void obey_initial(Simulation *sim, const Command *command) {
    const Expr *target = command->operands[A];
    EntityKind kind = target->op == OP_SAVEVALUE ? KIND_SAVEVALUE
                      : target->op == OP_CELL    ? KIND_MATRIX
                                                 : KIND_SWITCH;
    Entity *entity = entity_of(sim, kind, target->arguments[0]);
    Value value = command->operands[B] ? evaluate(sim, command->operands[B]) : integer_value(1);
    Matrix *matrix = (Matrix *)entity;
    if (kind == KIND_SAVEVALUE)
        ((Savevalue *)entity)->value = value;
    else if (kind == KIND_SWITCH)
        ((LogicSwitch *)entity)->set = value.type > VALUE_REAL || value.number != 0;
    else if (target->count > 1)
        *matrix_cell(sim, matrix, target->arguments + 1, target->count - 1) = value;
    else
        for (size_t i = 0; i < matrix->cell_count; i++) matrix->cells[i] = value;
    changed(sim, entity);
}
