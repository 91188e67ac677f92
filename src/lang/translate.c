#include "lang/console.h"
#include "lang/passes/passes.h"
#include "lang/syntax/parser.h"
#include "lang/text.h"

static void publish_outline(Translation *t) {
    Outline *outline = &t->model.outline;
    outline->sources = (const Source *)t->sources->data;
    outline->source_count = (int)t->sources->len;
    outline->blocks = outline_of(t, 1);
    outline->block_count = block_count(t);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int i = 0; i < outline->source_count; i++)
        g_checksum_update(checksum, (const guchar *)outline->sources[i].text, -1);
    outline->sha256 = phrase(t, "%s", g_checksum_get_string(checksum));
    for (unsigned i = 0; i < t->commands->len; i++) {
        const Command *command = command_at(t, i);
        outline->starts += command->type == COMMAND_START;
        outline->reporting_starts += command->type == COMMAND_START && !command->operands[B];
        outline->resets |= command->type == COMMAND_RESET;
        outline->conducts |= command->type == COMMAND_CONDUCT;
    }
}

static void publish_blocks(Translation *t) {
    Model *model = &t->model;
    int end = block_count(t) + 1;
    Block last = {.type = BLOCK_END, .number = end, .self = end, .next = end};
    g_array_append_val(t->blocks, last);
    model->blocks = nth_block(t, 0);
    model->block_count = block_count(t);
    int *generates = allocate(t, (size_t)end * sizeof *generates);
    for (int number = 1; number < end; number++)
        if (model->blocks[number].type == BLOCK_GENERATE) generates[model->generate_count++] = number;
    model->generates = generates;
}

static void publish_aliases(Translation *t) {
    Model *model = &t->model;
    int *aliases = allocate(t, (size_t)model->binding_count * sizeof *aliases);
    for (int i = 1; i < model->binding_count; i++) {
        const Symbol *symbol = model->bindings[i].name ? symbol_named(t, model->bindings[i].name) : NULL;
        if (symbol && (symbol->label || keeps_its_value(symbol))) aliases[model->alias_count++] = i;
    }
    model->aliases = aliases;
}

static const void *publish_list(const GArray *list, int *count) {
    *count = (int)list->len;
    return list->data;
}

static void publish(Translation *t) {
    Model *model = &t->model;
    g_array_index(t->names, Name, 0).text = "";
    model->commands = publish_list(t->commands, &model->command_count);
    model->procedures = publish_list(t->procedures, &model->procedure_count);
    model->roots = publish_list(t->roots, &model->root_count);
    model->names = publish_list(t->names, &model->name_count);
    model->bindings = publish_list(t->bindings, &model->binding_count);
    model->strings = publish_list(t->strings, &model->string_count);
    model->sites = publish_list(t->sites, &model->site_count);
    model->ratios = publish_list(t->ratios, &model->ratio_count);
    model->memory = t;
    publish_blocks(t);
    publish_aliases(t);
    publish_outline(t);
}

/* A literal's mistake is found now rather than deep in a study. Without a CONDUCT it does no harm. */
static void check_typed_texts(Translation *t) {
    Console *console = console_new(&t->model);
    for (unsigned i = 0; i < t->typed_texts->len; i++) {
        const Expr *literal = g_array_index(t->typed_texts, const Expr *, i);
        const char *text = t->model.strings[literal->value.type - VALUE_STRING];
        /* The experiment may write the file first. */
        const char *fault = strcasestr(text, "INCLUDE") ? NULL : console_translate(console, text).fault;
        if (fault)
            complain(t, t->model.outline.conducts ? SEVERITY_ERROR : SEVERITY_WARNING,
                     node_of(literal)->place, NULL, "%s", fault);
    }
    console_free(console);
}

static void check_for_blocks(Translation *t) {
    const Outline *outline = &t->model.outline;
    if (outline->block_count) return;
    if (outline->starts || t->request->start || t->request->until > 0 ||
        !(t->commands->len + t->procedures->len))
        error_at(t, (Place){0}, NULL, "the model has no blocks");
}

static bool is_sound(const Translation *t) { return !t->counts[SEVERITY_ERROR]; }

static void run_passes(Translation *t) {
    if (is_sound(t)) apply_settings(t);
    resolve_model(t);
    for (int number = 1; number <= block_count(t); number++) check_block(t, nth_block(t, number));
    for (unsigned i = 0; i < t->commands->len; i++) check_command(t, command_at(t, i));
    trace_flow(t);
    check_mentions(t);
    if (is_sound(t)) add_ratios(t);
    if (!is_sound(t)) return;
    gather_features(t);
    publish(t);
    check_for_blocks(t);
    check_typed_texts(t);
    if (!is_sound(t)) return;
    warn_of_mistakes(t);
    warn_of_delays(t);
}

/* Those in no file come last. */
static int by_place(const void *left, const void *right) {
    Place a = ((const Complaint *)left)->place, b = ((const Complaint *)right)->place;
    if (a.file != b.file) return (unsigned)a.file < (unsigned)b.file ? -1 : 1;
    return a.line != b.line ? a.line - b.line : a.column - b.column;
}

/* In order, so that each text is walked once. */
static void list_complaints(const Translation *t, GPtrArray *diagnostics) {
    g_array_sort(t->complaints, by_place);
    Place walked = NOWHERE;
    const char *line = NULL;
    for (unsigned i = 0; i < t->complaints->len; i++) {
        const Complaint *complaint = &g_array_index(t->complaints, Complaint, i);
        Place place = complaint->place;
        const Source *source = place.file < 0 ? NULL : &g_array_index(t->sources, Source, place.file);
        diagnostics_add(diagnostics, complaint->severity, source ? &(Source){source->path, NULL} : NULL,
                        place, complaint->message, complaint->hint);
        if (!source || !place.line) continue;
        line = place.file == walked.file ? lines_after(line, place.line - walked.line)
                                         : lines_after(source->text, place.line - 1);
        walked = place;
        ((Diagnostic *)diagnostics->pdata[diagnostics->len - 1])->excerpt = excerpt_of(line);
    }
}

Model *translate_text(const char *path, const char *text, const TranslateRequest *request,
                      GPtrArray *diagnostics) {
    Translation *t = translation_new(NULL);
    t->request = request;
    t->sandbox = sandbox_new(path, request->readable_folders);
    parse_source(t, path, text);
    if (!t->is_abandoned) run_passes(t);
    t->request = NULL;
    list_complaints(t, diagnostics);
    if (is_sound(t)) return &t->model;
    translation_free(t);
    return NULL;
}

Model *translate_file(const char *path, const TranslateRequest *request, GPtrArray *diagnostics) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_read(path, &error);
    if (text) return translate_text(path, text, request, diagnostics);
    g_autofree char *message = g_strconcat("cannot read the model: ", error->message, NULL);
    diagnostics_add(diagnostics, SEVERITY_ERROR, &(Source){path, NULL}, (Place){0}, message, NULL);
    return NULL;
}

void model_free(Model *model) {
    if (model) translation_free(model->memory);
}
