#include "lang/translation.h"

#include <stdalign.h>

#include "random/stream.h"

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20 };

/* A list whose first `unused` entries are zero. */
static GArray *list_new(Translation *t, size_t element_size, unsigned unused) {
    GArray *list = g_array_new(FALSE, TRUE, (unsigned)element_size);
    g_ptr_array_add(t->lists, list);
    return g_array_set_size(list, unused);
}

/* g_str_hash gives whole families of names one value, such as those that trade 1R for 21. */
static unsigned hash_text(const void *text) { return (unsigned)text_digest(text); }

Translation *translation_new(const Translation *parent) {
    Translation *t = g_new0(Translation, 1);
    t->parent = parent;
    t->sandbox = parent ? parent->sandbox : NULL;
    t->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    t->chunks = g_ptr_array_new_with_free_func(g_free);
    t->complaints = list_new(t, sizeof(Complaint), 0);
    t->symbols = g_hash_table_new(hash_text, g_str_equal);
    t->site_counts = g_hash_table_new(hash_text, g_str_equal);
    t->numbered_bindings = g_hash_table_new(g_int64_hash, g_int64_equal);
    t->named = list_new(t, sizeof(Symbol *), 0);
    t->blocks = list_new(t, sizeof(Block), 1);
    t->block_outlines = list_new(t, sizeof(BlockOutline), 1);
    t->sources = list_new(t, sizeof(Source), 0);
    t->commands = list_new(t, sizeof(Command), 0);
    t->procedures = list_new(t, sizeof(Procedure), 0);
    t->strings = list_new(t, sizeof(char *), 0);
    t->names = list_new(t, sizeof(Name), parent ? 0 : 1);
    t->bindings = list_new(t, sizeof(Binding), 1);
    t->roots = list_new(t, sizeof(Definition), 1);
    t->sites = list_new(t, sizeof(DrawSite), 0);
    t->ratios = list_new(t, sizeof(Ratio), 0);
    t->mentions = list_new(t, sizeof(Mention), 0);
    t->typed_texts = list_new(t, sizeof(Node *), 0);
    return t;
}

void translation_free(Translation *t) {
    if (!t) return;
    if (!t->parent && t->sandbox) sandbox_free(t->sandbox);
    g_hash_table_unref(t->symbols);
    g_hash_table_unref(t->site_counts);
    g_hash_table_unref(t->numbered_bindings);

    g_ptr_array_unref(t->lists);
    g_ptr_array_unref(t->chunks);
    g_free(t);
}

void *allocate(Translation *t, size_t size) {
    size = (size / alignof(Node) + 1) * alignof(Node);
    if (size > t->room_left) {
        t->room_left = MAX(size, CLAMP(t->size, FIRST_CHUNK, LARGEST_CHUNK));
        t->size += t->room_left;
        t->room = g_malloc0(t->room_left);
        g_ptr_array_add(t->chunks, t->room);
    }
    t->room += size;
    t->room_left -= size;
    return t->room - size;
}

void *keep_copy(Translation *t, const void *data, size_t size) {
    return size ? memcpy(allocate(t, size), data, size) : NULL;
}

const char *phrase(Translation *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep_copy(t, text, strlen(text) + 1);
}

void complain(Translation *t, Severity severity, Place place, const char *hint, const char *format, ...) {
    if (t->is_abandoned || t->counts[severity] == MOST_DIAGNOSTICS) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Complaint complaint = {severity, t->option ? NOWHERE : place,
                           phrase(t, "%s%s%s", t->option ? t->option : "", t->option ? ": " : "", message),
                           hint};
    g_array_append_val(t->complaints, complaint);
    if (++t->counts[severity] < MOST_DIAGNOSTICS) return;
    complaint =
        (Complaint){severity, NOWHERE, phrase(t, "only the first %d are listed", MOST_DIAGNOSTICS), NULL};
    g_array_append_val(t->complaints, complaint);
    t->is_abandoned = severity == SEVERITY_ERROR;
}

const char *did_you_mean(Translation *t, const Guess *guess) {
    return guess->best ? phrase(t, "did you mean %s?", guess->best) : NULL;
}

static bool is_digits(const Expr *expr) {
    return is_number(expr) && expr->value.type == VALUE_INTEGER && !expr->name &&
           !node_of(expr)->follows_blank;
}

const char *decimal_comma_hint(Translation *t, const Expr *const *list, int count) {
    for (int i = count - 1; i > 0; i--)
        if (is_digits(list[i - 1]) && is_digits(list[i]) && list[i]->value.number > 0)
            return phrase(t, "if %.0f,%.0f has a decimal comma, write it with a point",
                          list[i - 1]->value.number, list[i]->value.number);
    return NULL;
}

/* A class followed by a positive number, or a class that needs none. */
static void read_as_attribute(Symbol *symbol) {
    const Word *word = symbol->word;
    symbol->is_attribute = word->is_class && attribute_kind(word->class) == KIND_NONE;
    size_t letters = strspn(symbol->text, G_CSET_A_2_Z);
    const char *digits = symbol->text + letters;
    if (!symbol->is_attribute && letters <= 2 && *digits && !digits[strspn(digits, G_CSET_DIGITS)]) {
        char class[3] = "";
        word = word_meaning(memcpy(class, symbol->text, letters));
        symbol->number = g_ascii_strtod(digits, NULL);
        symbol->is_attribute =
            word->is_class && attribute_kind(word->class) != KIND_NONE && symbol->number > 0;
    }
    symbol->attribute = word->class;
}

Symbol *symbol_for(Translation *t, const char *text) {
    Symbol *symbol = g_hash_table_lookup(t->symbols, text);
    if (symbol) return symbol;
    /* A console works on copies, since other threads read the model's symbols. */
    const Symbol *inherited = t->parent ? g_hash_table_lookup(t->parent->symbols, text) : NULL;
    symbol = allocate(t, sizeof *symbol);
    if (inherited) {
        *symbol = *inherited;
    } else {
        *symbol = (Symbol){.text = keep_copy(t, text, strlen(text) + 1), .word = word_meaning(text)};
        read_as_attribute(symbol);
    }
    g_hash_table_insert(t->symbols, (char *)symbol->text, symbol);
    return symbol;
}

int name_of(Translation *t, Symbol *symbol) {
    if (symbol->name) return symbol->name;
    Name name = {.text = symbol->text};
    symbol->name = (int)t->names->len + (t->parent ? t->parent->model.name_count : 0);
    g_array_append_val(t->names, name);
    g_array_append_val(t->named, symbol);
    return symbol->name;
}

Node *node_new(Translation *t, Operation op, Place place, const Expr *const *arguments, int count) {
    Node *node = allocate(t, sizeof *node);
    *node = (Node){.expr = {.op = op, .count = count}, .place = place, .height = 1, .selects = KIND_NONE};
    node->expr.arguments = keep_copy(t, arguments, (size_t)count * sizeof(Expr *));
    for (int i = 0; i < count; i++) node->height = MAX(node->height, node_of(arguments[i])->height + 1);
    return node;
}

Node *constant_new(Translation *t, Value value, Place place) {
    Node *node = node_new(t, OP_CONSTANT, place, NULL, 0);
    node->expr.value = value;
    return node;
}

Node *name_new(Translation *t, Symbol *symbol, Place place) {
    Node *node = node_new(t, OP_NAME, place, NULL, 0);
    node->expr.name = name_of(t, symbol);
    node->symbol = symbol;
    return node;
}

const Expr *selecting(const Expr *expr, EntityKind kind) {
    node_of(expr)->selects = kind;
    if (expr->name) node_of(expr)->symbol->selected |= 1U << kind;
    return expr;
}

bool is_number(const Expr *expr) { return expr && expr->op == OP_CONSTANT && expr->value.type <= VALUE_REAL; }

bool is_string(const Expr *expr) {
    return expr && expr->op == OP_CONSTANT && expr->value.type >= VALUE_STRING;
}

bool is_word(const Expr *expr, Keyword keyword) {
    return expr && expr->op == OP_KEYWORD && expr->index == (int)keyword;
}

bool known_number(const Expr *expr, double *number) {
    const Symbol *symbol = expr && expr->op == OP_NAME ? node_of(expr)->symbol : NULL;
    if (symbol && keeps_its_value(symbol)) expr = symbol->equ;
    if (!is_number(expr)) return false;
    *number = expr->value.number;
    return true;
}
