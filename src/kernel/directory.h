/* From names to numbers, and from numbers to entities. */
#pragma once

#include "kernel/state.h"

/* Gives a name that has never been reached the next automatic number. */
Value SHARED(number_name)(Simulation *sim, int name);
void SHARED(assign_name_slowly)(Simulation *sim, int name);
const char *name_text(const Simulation *sim, int name);
/* The name that has this as its automatic number, or 0. */
int automatic_name(const Simulation *sim, int number);

/* Evaluates an operand that selects an entity, and remembers the result if the operand has a binding.
 * An entity that needs no declaration is created. */
Entity *SHARED(select_entity)(Simulation *sim, EntityKind kind, const Expr *operand);
/* The same by number. */
Entity *SHARED(entity_numbered)(Simulation *sim, EntityKind kind, double number);
/* The same for a command that declares it. */
Entity *declare_entity(Simulation *sim, EntityKind kind, const Expr *label);

INLINE uint64_t directory_key(EntityKind kind, int64_t number) { return (uint64_t)number << 4 | kind; }

/* NULL if it does not exist. */
INLINE Entity *existing_entity(const Simulation *sim, EntityKind kind, int64_t number) {
    return map_find(&sim->replication.directory, directory_key(kind, number));
}

/* Its name or number, for messages. */
typedef struct {
    char text[64];
} Label;

Label SHARED(label_of)(const Simulation *sim, const Entity *entity);
