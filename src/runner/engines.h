/* Which engine the threads should use. Every engine gives the same bits, so it may change at any moment. */
#pragma once

#include "result/settings.h"

typedef struct Engines Engines;

/* NULL if --engine native cannot be had. */
Engines *engines_new(const Model *model, int choice, GError **error);
void engines_free(Engines *engines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engines, engines_free)

/* NULL is the interpreter. Any thread may ask. */
const Engine *engines_current(const Engines *engines);

/* Under --engine auto, starts compiling if that would pay, and switches once it is done. For one thread. */
void engines_consider(Engines *engines, double seconds_spent, double seconds_left);
