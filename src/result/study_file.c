/* Study files: `model = path`, and the long options as keys. */
#include <ini.h>
#include <string.h>

#include "lang/diagnostics.h"
#include "lang/text.h"
#include "result/messages.h"
#include "result/options.h"

typedef struct {
    Options *options;
    Source source;
    int line;          /* being read, from 1 */
    const char *value; /* the rest of that line, after the key */
    char *model;
    GPtrArray *diagnostics;
} Reader;

static void complain(Reader *reader, const char *message, const char *hint) {
    diagnostics_add(reader->diagnostics, SEVERITY_ERROR, &reader->source, (Place){0, reader->line, 1},
                    message, hint);
}

static char *beside_study(const Reader *reader, const char *path) {
    g_autofree char *folder = g_path_get_dirname(reader->source.path);
    return g_path_is_absolute(path) || strcmp(folder, ".") == 0 ? g_strdup(path)
                                                                : g_build_filename(folder, path, NULL);
}

/* In an expression "#" multiplies, and starts no comment. */
static char *bare_value(const char *text, bool is_expression) {
    g_auto(GStrv) parts = g_regex_split_simple(is_expression ? "\\s;" : "\\s[;#]", text, 0, 0);
    const char *value = parts[0] ? g_strstrip(parts[0]) : "";
    size_t length = strlen(value);
    bool is_quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    return is_quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

static int take_pair(void *context, const char *section, const char *key, const char *text) {
    (void)section, (void)text;
    Reader *reader = context;
    g_autofree char *name = g_strdelimit(g_ascii_strdown(key + strspn(key, "-"), -1), "_", '-');
    g_autofree char *value = bare_value(reader->value, strcmp(name, "ratio") == 0);
    const OptionRow *row = option_find(name);
    bool is_model = strcmp(name, "model") == 0;
    g_autofree char *path =
        *value && (is_model || (row && row->traits & OPTION_PATH)) ? beside_study(reader, value) : NULL;
    g_autoptr(GError) error = NULL;
    guint earlier = reader->options->given->len;
    if (is_model ? reader->model != NULL
                 : row && !(row->traits & OPTION_REPEATS) && options_get(reader->options, name))
        complain(reader, "this key takes one value, and already has it", "remove one of the two lines");
    else if (is_model)
        reader->model = g_steal_pointer(&path);
    else if (!options_set(reader->options, name, path ? path : value, &error))
        complain(reader, error->message, row ? NULL : "the keys are the long options of `gpssmc run --help`");
    else if (row && row->traits & OPTION_KEYED && reader->options->given->len == earlier)
        complain(reader, "this name already has a value", "remove one of the two lines");
    return 1;
}

static char *plain_line(const char *line) {
    GString *plain = g_string_new(NULL);
    for (; *line; line = g_utf8_next_char(line))
        g_string_append_unichar(plain, text_plain_character(g_utf8_get_char(line)));
    return g_strstrip(g_string_free(plain, FALSE));
}

/* inih gets one line at a time, so that it reports every fault and takes no indented line for a continuation.
 */
static void read_line(Reader *reader, const char *line) {
    g_autofree char *plain = plain_line(line);
    if (*plain == '#' || *plain == ';') return;
    /* Nor does it get the value, since it cuts lines at 200 bytes. */
    size_t key_length = *plain == '[' ? strlen(plain) : strcspn(plain, "=:");
    reader->value = plain + key_length + (plain[key_length] != '\0');
    g_autofree char *key = g_strndup(plain, (gsize)(reader->value - plain));
    if (strlen(key) + 3 > INI_MAX_LINE || ini_parse_string(key, take_pair, reader) != 0)
        complain(reader, "this is not of the form key = value", "a switch is written as name = yes");
}

char *options_read_study(Options *options, const char *path, Messages *messages) {
    GError *error = NULL;
    g_autofree char *text = text_read(path, &error);
    if (!text) {
        g_prefix_error(&error, "%s: ", path);
        messages_take_error(messages, error);
        return NULL;
    }
    g_autoptr(Options) study = options_new();
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    Reader reader = {.options = study, .source = {path, text}, .diagnostics = diagnostics_new()};
    for (reader.line = 1; lines[reader.line - 1]; reader.line++) read_line(&reader, lines[reader.line - 1]);
    reader.line = 0;
    if (!reader.model && reader.diagnostics->len == 0)
        complain(&reader, "the study names no model; add a line such as model = workshop.gps", NULL);
    if (reader.diagnostics->len > 0) g_clear_pointer(&reader.model, g_free);
    messages_take_translation(messages, reader.diagnostics);
    if (!reader.model) return NULL;
    options_override(options, study, GPSSMC_FOR_RUN | GPSSMC_FOR_REPORT);
    options_make_inherited(options);
    return reader.model;
}
