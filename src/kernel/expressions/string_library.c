/* The string procedures of PLUS. */
#include <glib.h>

#include "kernel/expressions/evaluate.h"
#include "kernel/expressions/strings.h"

static const char blanks[] = " \t";

typedef struct {
    char *text;
    size_t length;
} Builder;

static void append(Simulation *sim, Builder *builder, const char *text, size_t length, int64_t times) {
    if (times <= 0 || length == 0) return;
    if ((double)length * (double)times > (double)sim->settings.limits.memory)
        stop(sim, "the string would be larger than --max-memory allows");
    builder->text =
        heap_reserve(sim, &sim->replication.heap, builder->text, builder->length + length * (size_t)times, 1);
    for (; times > 0; times--, builder->length += length)
        memcpy(builder->text + builder->length, text, length);
}

static Value finish(Simulation *sim, Builder *builder) {
    Value value = string_value(sim, builder->text ? builder->text : "", builder->length);
    heap_free(sim, &sim->replication.heap, builder->text);
    return value;
}

static const char *text_argument(Simulation *sim, const Expr *call, int index, NumberText *room) {
    return text_of(sim, evaluate(sim, call->arguments[index]), room);
}

static int64_t whole_argument(Simulation *sim, const Expr *call, int index) {
    return whole_or(sim, call->arguments[index], 0);
}

/* At most `count` characters on. */
static const char *skip(const char *text, int64_t count) {
    for (; count > 0 && *text; count--) text = g_utf8_next_char(text);
    return text;
}

Value op_catenate(Simulation *sim, const Expr *expr) {
    Builder builder = {0};
    NumberText room;
    for (int i = 0; i < expr->count; i++) {
        const char *text = text_argument(sim, expr, i, &room);
        append(sim, &builder, text, strlen(text), 1);
    }
    return finish(sim, &builder);
}

Value op_copies(Simulation *sim, const Expr *expr) {
    Builder builder = {0};
    NumberText room;
    const char *text = text_argument(sim, expr, 0, &room);
    append(sim, &builder, text, strlen(text), whole_argument(sim, expr, 1));
    return finish(sim, &builder);
}

Value op_change_case(Simulation *sim, const Expr *expr) {
    Builder builder = {0};
    NumberText room;
    for (const char *at = text_argument(sim, expr, 0, &room); *at; at = g_utf8_next_char(at)) {
        gunichar (*change)(gunichar) = expr->op == OP_UPPERCASE ? g_unichar_toupper : g_unichar_tolower;
        char bytes[6];
        append(sim, &builder, bytes, (size_t)g_unichar_to_utf8(change(g_utf8_get_char(at)), bytes), 1);
    }
    return finish(sim, &builder);
}

Value op_datatype(Simulation *sim, const Expr *expr) {
    const Expr *argument = expr->arguments[0];
    bool has_no_value = argument->op == OP_NAME && !sim->names[argument->name].assigned;
    Value value = has_no_value ? (Value){0, VALUE_UNSPECIFIED} : evaluate(sim, argument);
    bool is_integer = value.type == VALUE_INTEGER && value.number >= INT32_MIN && value.number <= INT32_MAX;
    const char *type = value.type >= VALUE_STRING        ? "STRING"
                       : value.type == VALUE_UNSPECIFIED ? "UNSPECIFIED"
                       : is_integer                      ? "INTEGER"
                                                         : "REAL";
    return string_value(sim, type, strlen(type));
}

Value op_find(Simulation *sim, const Expr *expr) {
    NumberText rooms[2];
    const char *needle = text_argument(sim, expr, 0, &rooms[0]);
    const char *text = text_argument(sim, expr, 1, &rooms[1]);
    const char *found = strstr(text, needle);
    return integer_value(found ? (double)g_utf8_pointer_to_offset(text, found) + 1 : 0);
}

Value op_length(Simulation *sim, const Expr *expr) {
    NumberText room;
    return integer_value((double)g_utf8_strlen(text_argument(sim, expr, 0, &room), -1));
}

Value op_overwrite(Simulation *sim, const Expr *expr) {
    NumberText rooms[2];
    const char *patch = text_argument(sim, expr, 0, &rooms[0]);
    const char *text = text_argument(sim, expr, 1, &rooms[1]);
    int64_t length = g_utf8_strlen(patch, -1);
    int64_t before = whole_argument(sim, expr, 2) - (expr->op == OP_ALIGN ? length : 1);
    const char *kept = skip(patch, -before), *rest = skip(text, before + length);
    Builder builder = {0};
    append(sim, &builder, text, (size_t)(skip(text, before) - text), 1);
    append(sim, &builder, " ", 1, before - g_utf8_strlen(text, -1));
    append(sim, &builder, kept, strlen(kept), 1);
    append(sim, &builder, rest, strlen(rest), 1);
    return finish(sim, &builder);
}

Value op_string_compare(Simulation *sim, const Expr *expr) {
    NumberText rooms[2];
    const char *left = text_argument(sim, expr, 0, &rooms[0]);
    int order = strcmp(left, text_argument(sim, expr, 1, &rooms[1]));
    return integer_value((order > 0) - (order < 0));
}

Value op_substring(Simulation *sim, const Expr *expr) {
    NumberText room;
    const char *text = text_argument(sim, expr, 0, &room);
    if (expr->op == OP_SUBSTRING) text = skip(text, whole_argument(sim, expr, 1) - 1);
    int64_t count = whole_argument(sim, expr, expr->count - 1);
    if (expr->op == OP_RIGHT) text = skip(text, g_utf8_strlen(text, -1) - count);
    return string_value(sim, text, (size_t)(skip(text, count) - text));
}

Value op_trim(Simulation *sim, const Expr *expr) {
    NumberText room;
    const char *text = text_argument(sim, expr, 0, &room);
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length > 0 && strchr(blanks, text[length - 1])) length--;
    return string_value(sim, text, length);
}

Value op_word(Simulation *sim, const Expr *expr) {
    NumberText room;
    const char *text = text_argument(sim, expr, 0, &room);
    size_t length = 0;
    for (int64_t wanted = whole_argument(sim, expr, 1); wanted > 0 && *text; wanted--) {
        text += length + strspn(text + length, blanks);
        length = strcspn(text, blanks);
    }
    return string_value(sim, text, length);
}
