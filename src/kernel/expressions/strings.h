/* Strings, and the library procedures that work on them. Text is UTF-8, and positions count characters. */
#pragma once

#include "kernel/state.h"

/* Room for a number as text. */
typedef struct {
    char digits[32];
} NumberText;

/* A number is written into `room`. The text lasts as long as the value is held or being evaluated. */
const char *text_of(Simulation *sim, Value value, NumberText *room);
Value string_value(Simulation *sim, const char *text, size_t length);

/* Frees, when enough have piled up, the strings made during this START that nothing holds. */
void strings_collect(Simulation *sim);

Value SHARED(op_catenate)(Simulation *sim, const Expr *expr);
Value SHARED(op_change_case)(Simulation *sim, const Expr *expr);
Value SHARED(op_copies)(Simulation *sim, const Expr *expr);
Value SHARED(op_datatype)(Simulation *sim, const Expr *expr);
Value SHARED(op_find)(Simulation *sim, const Expr *expr);
Value SHARED(op_length)(Simulation *sim, const Expr *expr);
Value SHARED(op_overwrite)(Simulation *sim, const Expr *expr);
Value SHARED(op_string_compare)(Simulation *sim, const Expr *expr);
Value SHARED(op_substring)(Simulation *sim, const Expr *expr);
Value SHARED(op_trim)(Simulation *sim, const Expr *expr);
Value SHARED(op_word)(Simulation *sim, const Expr *expr);
