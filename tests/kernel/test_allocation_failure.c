/* Fails each allocation of each test model in turn. The replication must stop cleanly, and the same
 * Simulation must then give what a fresh one gives. The sanitizer build finds any leak. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glob.h>
#include <string.h>

#include "kernel/memory.h"
#include "kernel/replication.h"
#include "lang/data_files.h"
#include "lang/translate.h"

/* Models that take longer than this many rounds of housekeeping are left out, and so are the later
 * allocations of those that make many. */
enum { MOST_ROUNDS = 3, MOST_FAILURES = 400 };

static int allocations_left = -1, failures;

static bool fails_now(void) { return allocations_left >= 0 && allocations_left-- == 0; }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names that --wrap asks for
void *__real_realloc(void *memory, size_t size);
void *__real_arena_take(Simulation *sim, Arena *arena, size_t size);

void *__wrap_realloc(void *memory, size_t size) { return fails_now() ? NULL : __real_realloc(memory, size); }

/* Any request might be the one that needs a new slab. */
void *__wrap_arena_take(Simulation *sim, Arena *arena, size_t size) {
    if (fails_now()) stop(sim, "out of memory");
    return __real_arena_take(sim, arena, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct {
    GString *text;
    int rounds;
} Transcript;

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void note_report(void *context, const Record *record) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < record->column_count; i++) {
        const StatisticInfo *info = &statistic_info[record->columns[i].statistic];
        char *name = g_strjoin("/", info->kind, info->name, record->columns[i].entity, NULL);
        if (!g_hash_table_add(names, name)) fail_msg("the record lists %s twice", name);
        if (record->present[i])
            g_ptr_array_add(lines, g_strdup_printf("%s %a %a\n", name, record->tallies[i].numerator,
                                                   record->tallies[i].denominator));
    }
    g_ptr_array_sort(lines, by_text);
    for (unsigned i = 0; i < lines->len; i++) g_string_append(((Transcript *)context)->text, lines->pdata[i]);
}

static void note_journal(void *context, const char *line) {
    g_string_append(((Transcript *)context)->text, line);
}

static bool carry_on(void *context) { return ++((Transcript *)context)->rounds <= MOST_ROUNDS; }

/* All that the replication told, or NULL if it did not finish. */
static char *transcript_of(Simulation *sim, const RunSettings *settings) {
    Transcript transcript = {g_string_new(NULL), 0};
    const Observer observer = {&transcript, .report = note_report, .journal = note_journal,
                               .carry_on = carry_on};
    return g_string_free(transcript.text, simulation_run(sim, settings, 1, &observer) != RUN_FINISHED);
}

/* False if the run needs no more than `granted` allocations. */
static bool fail_after(const Model *model, const RunSettings *settings, int granted, const char *expected) {
    Simulation *sim = simulation_new(model);
    allocations_left = granted;
    g_autofree char *failed = transcript_of(sim, settings);
    bool has_failed = allocations_left < 0;
    allocations_left = -1;
    if (has_failed) {
        assert_null(failed);
        assert_non_null(strstr(simulation_stop(sim)->reason, "out of memory"));
        g_autofree char *afterwards = transcript_of(sim, settings);
        assert_non_null(afterwards);
        assert_string_equal(afterwards, expected);
        failures++;
    }
    simulation_free(sim);
    return has_failed;
}

static void fail_each_allocation(const char *path) {
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    Model *model = translate_file(path, &(TranslateRequest){0}, diagnostics);
    if (!model) return; /* it needs --start or --until */
    FileService *files = data_files_new(model, NULL, false);
    RunSettings settings = run_settings_default();
    settings.files = files;
    settings.gpss_world_random = strstr(path, "/gpss_world/") != NULL;
    settings.limits.memory = 1 << 24;
    Simulation *sim = simulation_new(model);
    g_autofree char *expected = transcript_of(sim, &settings);
    simulation_free(sim);
    for (int granted = 0; expected && granted < MOST_FAILURES; granted++)
        if (!fail_after(model, &settings, granted, expected)) break;
    data_files_free(files);
    model_free(model);
}

static void every_model_survives(void **state UNUSED) {
    glob_t models;
    assert_int_equal(glob(MODELS "/*/*.gps", 0, NULL, &models), 0);
    for (size_t i = 0; i < models.gl_pathc; i++) fail_each_allocation(models.gl_pathv[i]);
    print_message("%d allocations failed\n", failures);
    assert_true(failures > 10 * (int)models.gl_pathc);
    globfree(&models);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_survives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
