#include "result/result.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "result/summary.h"
#include "result/words.h"

enum { DEFAULT_SAMPLE_BYTES = 64 << 20 };

static void *own(Result *result, void *memory) {
    g_ptr_array_add(result->owned, memory);
    return memory;
}

static void copy_outline(Result *result, const Outline *outline) {
    Source *sources = own(result, g_new(Source, outline->source_count));
    for (int i = 0; i < outline->source_count; i++)
        sources[i] = (Source){own(result, g_strdup(outline->sources[i].path)),
                              own(result, g_strdup(outline->sources[i].text))};
    BlockOutline *blocks =
        own(result, g_memdup2(outline->blocks, (size_t)outline->block_count * sizeof *blocks));
    for (int i = 0; i < outline->block_count; i++) {
        blocks[i].name = own(result, g_strdup(blocks[i].name));
        blocks[i].verb = own(result, g_strdup(blocks[i].verb));
        blocks[i].successors =
            own(result, g_memdup2(blocks[i].successors, (size_t)blocks[i].successor_count * sizeof(int)));
    }
    result->outline = *outline;
    result->outline.sources = sources;
    result->outline.blocks = blocks;
    result->outline.sha256 = own(result, g_strdup(outline->sha256));
}

bool result_set_options(Result *result, const Options *options, GError **error) {
    Settings *settings = options_settings(options, error);
    if (!settings) return false;
    Options *copy = options_copy(options);
    options_free(result->options);
    settings_free(result->settings);
    result->options = copy;
    result->settings = settings;
    return true;
}

Result *result_new(const Options *options, const Outline *outline, GError **error) {
    g_autofree Result *result = g_new0(Result, 1);
    if (!result_set_options(result, options, error)) return NULL;
    result->owned = g_ptr_array_new_with_free_func(g_free);
    copy_outline(result, outline);
    int points = settings_points(result->settings);
    uint64_t first = settings_first(result->settings, result->settings->shard);
    Catalog *catalog = catalog_new();
    result->ledger = ledger_new(catalog, points, (first - 1) * (uint64_t)points);
    catalog_unref(catalog);
    result->inputs = inputs_new();
    result->numerics = NUMERICS_VERSION;
    result->samples = samples_new();
    result->failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    result->stop = g_array_new(FALSE, FALSE, sizeof(Failure));
    result->warmup.curve = g_array_new(FALSE, FALSE, sizeof(double));
    result->dropped = g_new0(uint64_t, points);
    return g_steal_pointer(&result);
}

void result_free(Result *result) {
    if (!result) return;
    summary_free(result->summary);
    options_free(result->options);
    settings_free(result->settings);
    g_ptr_array_unref(result->owned);
    g_hash_table_unref(result->inputs);
    ledger_free(result->ledger);
    samples_free(result->samples);
    g_array_unref(result->failures);
    g_array_unref(result->stop);
    g_free(result->warmup.slowest);
    g_free(result->warmup.drifting);
    g_free(result->warmup.growing);
    g_array_unref(result->warmup.curve);
    g_free(result->dropped);
    g_free(result);
}

uint64_t result_last_kept(const Result *result, double bytes) {
    if (result->settings->keep_samples != KEEP_DEFAULT) return result->settings->keep_samples;
    uint64_t fitting = (uint64_t)fmin(DEFAULT_SAMPLES, DEFAULT_SAMPLE_BYTES / fmax(bytes, 1));
    return result->settings->best == BEST_NONE ? fitting : MAX(fitting, FIRST_ROUND);
}

GHashTable *inputs_new(void) { return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free); }

static const char *differing_input(GHashTable *a, GHashTable *b) {
    GHashTableIter each;
    gpointer path, digest;
    for (g_hash_table_iter_init(&each, a); g_hash_table_iter_next(&each, &path, &digest);) {
        const char *other = g_hash_table_lookup(b, path);
        if (other && strcmp(other, digest) != 0) return path;
    }
    return NULL;
}

const char *inputs_absorb(GHashTable *inputs, GHashTable *more) {
    GHashTableIter each;
    gpointer path, digest;
    for (g_hash_table_iter_init(&each, more); g_hash_table_iter_next(&each, &path, &digest);)
        if (!g_hash_table_contains(inputs, path))
            g_hash_table_insert(inputs, g_strdup(path), g_strdup(digest));
    return differing_input(inputs, more);
}

char *result_conflict(const Result *a, const Result *b) {
    if (strcmp(a->outline.sha256, b->outline.sha256) != 0) return g_strdup("model text");
    if (a->numerics != b->numerics) return g_strdup("version of gpssmc's numerics");
    const char *input = differing_input(a->inputs, b->inputs);
    if (input) return g_strdup_printf("input file %s", input);
    const char *option = settings_conflict(a->settings, b->settings);
    if (!option && a->warmup.replications && b->warmup.replications && a->warmup.cut != b->warmup.cut)
        option = "automatic warm-up";
    return g_strdup(option);
}

void failures_append(GArray *failures, const Failure *more, guint count) {
    g_array_append_vals(failures, more, MIN(count, MOST_FAILURES_LISTED - failures->len));
}

void result_append(Result *result, Result *later) {
    ledger_append(result->ledger, g_steal_pointer(&later->ledger));
    samples_add_all(result->samples, later->samples);
    failures_append(result->failures, (const Failure *)(void *)later->failures->data, later->failures->len);
    inputs_absorb(result->inputs, later->inputs);
}

void result_continue(Result *result, Result *earlier) {
    result_append(result, earlier);
    memcpy(result->dropped, earlier->dropped, (size_t)result->ledger->points * sizeof *result->dropped);
    Warmup none = result->warmup;
    result->warmup = earlier->warmup;
    earlier->warmup = none;
}

static GString *command_for(const Result *result, const char *verb, const Options *options,
                            gpssmc_command command) {
    GString *words = g_string_new("gpssmc");
    const char *path = result->outline.sources[0].path;
    g_autofree char *operand = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    append_shell_word(words, verb);
    append_shell_word(words, operand);
    options_append_words(options, command, words);
    return words;
}

char *result_command(const Result *result) {
    return g_string_free(command_for(result, "run", result->options, GPSSMC_FOR_RUN), FALSE);
}

char *result_replay_command(const Result *result, uint64_t task) {
    const Settings *settings = result->settings;
    uint64_t points = (uint64_t)settings_points(settings);
    g_autoptr(Options) options = options_copy(result->options);
    for (guint i = 0; i < settings->factors->len; i++) {
        g_autofree char *value =
            g_strconcat(settings_factor(settings, i)->name, "=",
                        shortest(settings_value(settings, (int)(task % points), i)).text, NULL);
        options_set(options, "set", value, NULL);
    }
    if (settings->is_warmup_auto) options_remove(options, "warmup");
    if (result->warmup.cut > 0) options_set(options, "warmup", shortest(result->warmup.cut).text, NULL);
    GString *words = command_for(result, "report", options, GPSSMC_FOR_REPORT);
    g_string_append_printf(words, " --replication %" PRIu64, task / points + 1);
    return g_string_free(words, FALSE);
}
