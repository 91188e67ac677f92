/* What an expression yields and a savevalue, parameter, matrix cell or user variable holds. */
#pragma once

#include <stdint.h>

enum {
    VALUE_INTEGER, /* first, so that zeroed memory is the integer 0 */
    VALUE_REAL,
    VALUE_UNSPECIFIED,
    VALUE_UNREACHED, /* only in a name that has neither a value nor a number yet */
    VALUE_STRING,    /* VALUE_STRING + i is string i: the model's literals, then those made at run time */
};

/* `number` is always the numeric reading, a string's too, so arithmetic need not look at the type. */
typedef struct {
    double number;
    uint32_t type;
} Value;

static inline Value integer_value(double number) { return (Value){number, VALUE_INTEGER}; }
static inline Value real_value(double number) { return (Value){number, VALUE_REAL}; }

/* The longest numeric prefix of a text, or 0. `end`, if given, is set to the first character not used. */
double numeric_prefix(const char *text, const char **end);
