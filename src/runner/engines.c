#include "runner/engines.h"

#include <stdatomic.h>

#include "result/messages.h"

struct Engines {
    const Engine *_Atomic current;
};

Engines *engines_new(const Model *model, int choice, GError **error) {
    (void)model;
    if (choice != ENGINE_NATIVE) return g_new0(Engines, 1);
    refuse(error, "this build has no native engine");
    return NULL;
}

void engines_free(Engines *engines) { g_free(engines); }

const Engine *engines_current(const Engines *engines) { return engines->current; }

void engines_consider(Engines *engines, double seconds_spent, double seconds_left) {
    (void)engines, (void)seconds_spent, (void)seconds_left;
}
