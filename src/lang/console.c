#include "lang/console.h"

#include "lang/passes/passes.h"
#include "lang/syntax/parser.h"

/* Each thread has a console, so its share is well below the model's. */
enum { MOST_CONSOLE_MIB = 128 };

struct Console {
    const Model *model;
    Translation *t;    /* NULL until there is something to translate */
    GHashTable *known; /* Typed by text, since experiments repeat themselves */
};

Console *console_new(const Model *model) {
    Console *console = g_new(Console, 1);
    *console = (Console){model, NULL, g_hash_table_new(g_str_hash, g_str_equal)};
    return console;
}

void console_free(Console *console) {
    if (!console) return;
    console_rewind(console);
    g_hash_table_unref(console->known);
    g_free(console);
}

void console_rewind(Console *console) {
    if (!console->t) return;
    g_hash_table_remove_all(console->known);
    translation_free(console->t);
    console->t = NULL;
}

static const char *first_fault(Translation *t) {
    for (unsigned i = 0; i < t->complaints->len; i++) {
        const Complaint *fault = &g_array_index(t->complaints, Complaint, i);
        if (fault->severity != SEVERITY_ERROR) continue;
        /* Source 0 is the typed text itself. */
        const char *place =
            fault->place.file > 0
                ? phrase(t, "%s:%d: ", g_array_index(t->sources, Source, fault->place.file).path,
                         fault->place.line)
                : "";
        return phrase(t, "%s%s%s%s", place, fault->message, fault->hint ? "; " : "",
                      fault->hint ? fault->hint : "");
    }
    return NULL;
}

static Typed translate(Translation *t, const char *text) {
    parse_source(t, "DoCommand", text);
    for (unsigned i = 0; i < t->commands->len; i++) {
        resolve_command(t, command_at(t, i));
        check_command(t, command_at(t, i));
        command_at(t, i)->place = (Place){0};
    }
    Typed typed = {.fault = first_fault(t)};
    if (!typed.fault) {
        typed.count = (int)t->commands->len;
        typed.commands = keep_copy(t, t->commands->data, t->commands->len * sizeof(Command));
    }
    GArray *spent[] = {t->commands, t->sources, t->mentions, t->roots, t->complaints};
    for (size_t i = 0; i < G_N_ELEMENTS(spent); i++) g_array_set_size(spent[i], 0);

    t->counts[SEVERITY_WARNING] = t->counts[SEVERITY_ERROR] = t->include_count = 0;
    t->is_abandoned = t->is_partial = false;
    t->text_size = 0;
    return typed;
}

Typed console_translate(Console *console, const char *text) {
    const Typed *known = g_hash_table_lookup(console->known, text);
    if (known) return *known;
    if (!console->t) console->t = translation_new(console->model->memory);
    Translation *t = console->t;
    if (t->size + strlen(text) > (size_t)MOST_CONSOLE_MIB << 20)
        return (Typed){
            .fault = phrase(t, "one replication's commands pass the limit of %d MiB", MOST_CONSOLE_MIB)};
    Typed typed = translate(t, text);
    g_hash_table_insert(console->known, keep_copy(t, text, strlen(text) + 1),
                        keep_copy(t, &typed, sizeof typed));
    return typed;
}

int console_name_count(const Console *console) {
    return console->model->name_count + (console->t ? (int)console->t->names->len : 0);
}

const char *console_name(const Console *console, int name) {
    const Model *model = console->model;
    return name < model->name_count ? model->names[name].text
                                    : g_array_index(console->t->names, Name, name - model->name_count).text;
}

const char *console_string(const Console *console, int index) {
    return g_array_index(console->t->strings, const char *, index);
}
