#include "model/value.h"

#include <glib.h>
#include <stdbool.h>

static const char *after_digits(const char *text) { return text + strspn(text, "0123456789"); }

double numeric_prefix(const char *text, const char **end) {
    const char *start = text + strspn(text, " \t");
    const char *digits = start + (*start == '-' || *start == '+');
    /* strtod also reads hexadecimal, "inf" and "nan", which GPSS does not know. */
    bool decimal = g_ascii_isdigit(digits[*digits == '.']);
    bool hexadecimal = digits[0] == '0' && g_ascii_tolower(digits[1]) == 'x';
    char *rest = (char *)(hexadecimal ? after_digits(digits) : text);
    double number = decimal && !hexadecimal ? g_ascii_strtod(start, &rest) : 0;
    if (end) *end = rest;
    return number;
}
