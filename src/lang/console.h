/* Commands translated while a replication runs, for DoCommand. A Console belongs to one thread. */
#pragma once

#include "model/model.h"

typedef struct Console Console;

Console *console_new(const Model *model);
void console_free(Console *console);

/* Forgets every command, name and string that it has translated. */
void console_rewind(Console *console);

typedef struct {
    const Command *commands; /* several only for an INCLUDE; they last until the next rewind */
    int count;
    const char *fault; /* why the text was refused, or NULL */
} Typed;

/* The expressions have no bindings and no roots, and draw at SITE_COMMANDS + their Variate. */
Typed console_translate(Console *console, const char *text);

/* Names that the model lacks are numbered on from its own; the count includes the model's. */
int console_name_count(const Console *console);
const char *console_name(const Console *console, int name);

/* The literal that an OP_TYPED_STRING stands for. */
const char *console_string(const Console *console, int index);
