#include "result/options.h"

#include <string.h>

#include "result/messages.h"
#include "result/words.h"

static void given_clear(gpointer given) { g_free(((Given *)given)->value); }

Options *options_new(void) {
    Options *options = g_new(Options, 1);
    options->given = g_array_new(FALSE, FALSE, sizeof(Given));
    g_array_set_clear_func(options->given, given_clear);
    return options;
}

void options_free(Options *options) {
    if (!options) return;
    g_array_unref(options->given);
    g_free(options);
}

Options *options_copy(const Options *options) {
    Options *copy = options_new();
    for (guint i = 0; options && i < options->given->len; i++) {
        Given given = *options_at(options, i);
        given.value = g_strdup(given.value);
        g_array_append_val(copy->given, given);
    }
    return copy;
}

static bool read_value(Settings *settings, const OptionRow *row, const char *text, GError **error) {
    void *field = (char *)settings + row->offset;
    if (!*text) return refuse(error, "the value is missing");
    if (!(row->traits & OPTION_PATH) && !g_utf8_validate(text, -1, NULL))
        return refuse(error, "the value is not UTF-8 text");
    switch (row->reading) {
    case READ_SWITCH: *(bool *)field = true; return true;
    case READ_COUNT: return read_count(text, row->least, row->most, field, error);
    case READ_POSITIVE:
        return read_real(text, field, error) &&
               (*(double *)field > 0 || refuse(error, "\"%s\" is not above 0", text));
    case READ_DURATION: return read_duration(text, field, error);
    case READ_SIZE: return read_size(text, field, error);
    case READ_CHOICE: return read_choice(text, row->about.value, field, error);
    case READ_LIST: g_ptr_array_add(*(GPtrArray **)field, g_strdup(text)); return true;
    case READ_OWN: break;
    }
    return row->read(settings, text, error);
}

static bool apply(Settings *settings, const OptionRow *row, const char *text, GError **error) {
    if (read_value(settings, row, text, error)) return true;
    g_prefix_error(error, "--%s: ", row->about.name);
    return false;
}

static char *key_of(const char *value) {
    return g_strstrip(g_utf8_strup(value, (gssize)strcspn(value, "=")));
}

static bool is_factor(const OptionRow *row) { return row->read == read_set || row->read == read_sweep; }

static bool are_rivals(const OptionRow *a, const OptionRow *b) {
    static const char *const pairs[][2] = {
        {"start", "until"}, {"until", "start"}, {"force", "resume"}, {"resume", "force"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (strcmp(a->about.name, pairs[i][0]) == 0 && strcmp(b->about.name, pairs[i][1]) == 0) return true;
    return false;
}

static bool gives_way(const Given *old, const OptionRow *row, const char *value) {
    if (old->row != row && !(is_factor(old->row) && is_factor(row)))
        return old->is_inherited && are_rivals(old->row, row);
    if (!(row->traits & OPTION_REPEATS)) return true;
    if (!(row->traits & OPTION_KEYED)) return old->is_inherited && !(row->traits & OPTION_PATH);
    /* A setting given again replaces its value, as an optimiser wants. A check or a metric is never dropped.
     */
    bool is_setting = old->row == row && (row->read == read_set || row->read == read_stream);
    if (!old->is_inherited && !is_setting) return false;
    g_autofree char *old_key = key_of(old->value), *key = key_of(value);
    return strcmp(old_key, key) == 0;
}

/* The order of the factors numbers the points, so --set and --sweep share one place. */
static const OptionRow *place_of(const OptionRow *row) { return is_factor(row) ? option_find("set") : row; }

/* Options stay in the table's order, so that equal studies are stored alike however they were typed. */
static void put(Options *options, const OptionRow *row, const char *value) {
    guint place = 0;
    while (place < options->given->len && place_of(options_at(options, place)->row) <= place_of(row)) place++;
    for (guint i = options->given->len; i-- > 0;) {
        if (!gives_way(options_at(options, i), row, value)) continue;
        place = place_of(options_at(options, i)->row) == place_of(row) ? i : place - (i < place);
        g_array_remove_index(options->given, i);
    }
    Given given = {row, g_strdup(value), false};
    g_array_insert_val(options->given, place, given);
}

bool options_set(Options *options, const char *name, const char *value, GError **error) {
    const OptionRow *row = option_find(name);
    if (!row) return refuse(error, "there is no option named \"%s\"", name);
    if (row->reading == READ_SWITCH) {
        int word = 0;
        if (value && !read_choice(value, "yes|no|true|false|on|off|1|0", &word, error)) return false;
        options_remove(options, name);
        if (word % 2 == 0) put(options, row, "yes");
        return true;
    }
    g_autoptr(Settings) trial = settings_new();
    if (!apply(trial, row, value ? value : "", error)) return false;
    put(options, row, value);
    return true;
}

void options_remove(Options *options, const char *name) {
    for (guint i = options->given->len; i-- > 0;)
        if (strcmp(options_at(options, i)->row->about.name, name) == 0)
            g_array_remove_index(options->given, i);
}

const char *options_get(const Options *options, const char *name) {
    for (guint i = options ? options->given->len : 0; i-- > 0;)
        if (strcmp(options_at(options, i)->row->about.name, name) == 0) return options_at(options, i)->value;
    return NULL;
}

void options_make_inherited(Options *options) {
    for (guint i = 0; i < options->given->len; i++)
        g_array_index(options->given, Given, i).is_inherited = true;
}

void options_override(Options *options, const Options *later, gpssmc_command command) {
    options_make_inherited(options);
    for (guint i = 0; later && i < later->given->len; i++) {
        const Given *given = options_at(later, i);
        if (given->row->about.commands & command) put(options, given->row, given->value);
    }
}

Options *options_resumed(const Options *stored, const Options *given) {
    Options *options = options_new();
    for (guint i = 0; i < stored->given->len; i++)
        if (options_at(stored, i)->row->traits & OPTION_GOAL)
            put(options, options_at(stored, i)->row, options_at(stored, i)->value);
    /* A count is no cap for a stopping rule that is given anew, and shards need theirs before the file is
     * read. */
    if (options_get(given, "precision") || options_get(given, "best") || options_get(given, "shard"))
        options_remove(options, "replications");
    options_override(options, given, GPSSMC_FOR_RUN);
    return options;
}

Settings *options_settings(const Options *options, GError **error) {
    g_autoptr(Settings) settings = settings_new();
    for (guint i = 0; options && i < options->given->len; i++)
        if (!apply(settings, options_at(options, i)->row, options_at(options, i)->value, error)) return NULL;
    return settings_complete(settings, error) ? g_steal_pointer(&settings) : NULL;
}

void options_append_words(const Options *options, gpssmc_command command, GString *words) {
    for (guint i = 0; i < options->given->len; i++) {
        const OptionRow *row = options_at(options, i)->row;
        if (!(row->traits & OPTION_STORED) || !(row->about.commands & command)) continue;
        g_string_append_printf(words, " --%s", row->about.name);
        if (row->reading != READ_SWITCH) append_shell_word(words, options_at(options, i)->value);
    }
}
