/* The kernel's headers are compiled twice: into the library, and into each model that the native engine
 * builds. These macros let one text serve both. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "model/model.h"

/* Always inlined, so that a constant operand record folds away. */
#define INLINE static inline __attribute__((always_inline, unused))
#define UNUSED __attribute__((unused))
#define COLD __attribute__((cold))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* SHARED(name) declares a library function that inline code calls. A native model reaches it through a
 * pointer of that name, filled in when the model is loaded, so the library need not export it.
 *
 * USES(FEATURE) is false only in an engine for models that lack the feature. It must guard nothing but work
 * that would find nothing to do, since library code, which assumes every feature, runs on the same state. */
#ifdef NATIVE_MODEL_EXPRESSIONS
#define SHARED(name) (*name)
#else
#define SHARED(name) name
#endif

#ifndef MODEL_USES
#define MODEL_USES USES_ALL
#endif
#define USES(feature) (((MODEL_USES)&USES_##feature) != 0)

typedef struct Simulation Simulation;
typedef struct Transaction Transaction;

/* Ends the replication with an error stop at the current block, statement or command. */
__attribute__((noreturn, cold, format(printf, 2, 3))) void SHARED(stop)(Simulation *sim, const char *format,
                                                                        ...);
