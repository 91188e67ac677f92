/* A model as C source. No text of the model reaches it: only numbers. */
#pragma once

#include <glib.h>

#include "model/model.h"

/* The symbol that a compiled model exports. Given the library's functions, it returns the Engine. */
#define NATIVE_ENTRY "gpssmc_model"

/* The kernel's headers belong between the two parts. */
typedef struct {
    GString *head, *body;
    int record_count; /* of blocks, steps and operations, which the compiler's time grows with */
} NativeSource;

NativeSource native_source(const Model *model);
void native_source_free(NativeSource *source);
