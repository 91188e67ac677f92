/* The shared library, through its public header alone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "gpssmc/gpssmc.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpssmc_diagnostics, gpssmc_diagnostics_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpssmc_options, gpssmc_options_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpssmc_model, gpssmc_model_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpssmc_result, gpssmc_result_free)

/* With no shortage of servers and a clock that starts at 0, the mean content over 100 time units is
 * Stay * (1 - Stay / 200), for Poisson arrivals at rate 1 and a fixed stay. */
static const char SHOP[] = "Stay    EQU 2.5\n"
                           "Lifts   STORAGE 100\n"
                           "        GENERATE (Exponential(1,0,1.0))\n"
                           "        ENTER Lifts\n"
                           "        ADVANCE Stay\n"
                           "        LEAVE Lifts\n"
                           "Inspect TRANSFER .25,,Fix\n"
                           "        TERMINATE\n"
                           "Fix     TERMINATE\n"
                           "        GENERATE 100\n"
                           "        TERMINATE 1\n"
                           "        START 1\n";
static const char CONTENT[] = "storage/mean_content/lifts";

static double true_content(double stay) { return stay * (1 - stay / 200); }

/* From names and values in turn. */
#define OPTIONS(...) options_of((const char *[]){__VA_ARGS__, NULL})

static gpssmc_options *options_of(const char *const *words) {
    gpssmc_options *options = gpssmc_options_new();
    for (; *words; words += 2)
        assert_int_equal(gpssmc_options_set(options, words[0], words[1], NULL), GPSSMC_OK);
    return options;
}

static gpssmc_model *model_of(const char *text) {
    gpssmc_model *model;
    assert_int_equal(gpssmc_model_from_text("shop.gps", text, NULL, &model, NULL), GPSSMC_OK);
    return model;
}

static gpssmc_result *study(const gpssmc_options *options) {
    g_autoptr(gpssmc_model) model = model_of(SHOP);
    gpssmc_result *result;
    assert_int_equal(gpssmc_run(model, options, NULL, &result, NULL), GPSSMC_OK);
    return result;
}

static double value_of(const gpssmc_result *result, size_t scenario, const char *metric, const char *field) {
    double value;
    assert_int_equal(gpssmc_result_value(result, scenario, metric, field, &value, NULL), GPSSMC_OK);
    return value;
}

static void assert_content(const gpssmc_result *result, size_t scenario, double stay) {
    double error = value_of(result, scenario, CONTENT, "std_error");
    assert_true(error > 0 && error < 0.02 * stay);
    assert_true(fabs(value_of(result, scenario, CONTENT, "estimate") - true_content(stay)) < 4.5 * error);
}

static char *text_of(const gpssmc_result *result, const char *format) {
    char *text = NULL;
    gpssmc_result_format(result, format, &text, NULL);
    char *copy = g_strdup(text);
    gpssmc_free(text);
    return copy;
}

static void assert_same_figures(const gpssmc_result *a, const gpssmc_result *b) {
    g_autofree char *first = text_of(a, "csv"), *second = text_of(b, "csv");
    assert_string_equal(first, second);
}

static const gpssmc_diagnostic *first_fault(const gpssmc_diagnostics *diagnostics) {
    const gpssmc_diagnostic *item;
    for (size_t i = 0; (item = gpssmc_diagnostics_get(diagnostics, i)) && item->severity != GPSSMC_FAULT; i++)
        continue;
    assert_non_null(item);
    return item;
}

static void intervals_follow_from_the_samples(void **state G_GNUC_UNUSED) {
    enum { COUNT = 1000 };
    g_autoptr(gpssmc_result) result = study(NULL);
    assert_content(result, 0, 2.5);
    assert_int_equal(gpssmc_result_replications(result), COUNT);
    assert_int_equal(gpssmc_result_sample_count(result), COUNT);
    double samples[COUNT], mean = 0, squares = 0;
    assert_int_equal(gpssmc_result_samples(result, 0, CONTENT, samples, COUNT, NULL), GPSSMC_OK);
    for (int r = 0; r < COUNT; r++) mean += samples[r] / COUNT;
    for (int r = 0; r < COUNT; r++) squares += (samples[r] - mean) * (samples[r] - mean);
    /* Student's t at 97.5% with 999 degrees of freedom. */
    double half = 1.9623414611 * sqrt(squares / (COUNT - 1) / COUNT);
    assert_true(fabs(value_of(result, 0, CONTENT, "ci_low") - (mean - half)) < 1e-9);
    assert_true(fabs(value_of(result, 0, CONTENT, "ci_high") - (mean + half)) < 1e-9);
}

static void a_sweep_lists_its_scenarios_and_metrics(void **state G_GNUC_UNUSED) {
    g_autoptr(gpssmc_options) options = OPTIONS("sweep", "Stay=1.5,4");
    g_autoptr(gpssmc_result) result = study(options);
    assert_string_equal(gpssmc_result_scenario(result, 1), "STAY=4");
    assert_null(gpssmc_result_scenario(result, 2));
    assert_content(result, 0, 1.5);
    assert_content(result, 1, 4);
    int branches = 0;
    const char *metric;
    for (size_t i = 0; (metric = gpssmc_result_metric(result, i)); i++) {
        value_of(result, 1, metric, "estimate");
        branches += g_str_has_prefix(metric, "routing/frequency/INSPECT:");
    }
    assert_int_equal(branches, 2);
}

static void one_set_of_options_serves_an_optimiser(void **state G_GNUC_UNUSED) {
    g_autoptr(gpssmc_options) options = OPTIONS("replications", "200", "set", "Stay=1");
    for (int stay = 2; stay <= 4; stay++) {
        g_autofree char *setting = g_strdup_printf("stay=%d", stay);
        assert_int_equal(gpssmc_options_set(options, "set", setting, NULL), GPSSMC_OK);
        g_autoptr(gpssmc_result) result = study(options);
        assert_content(result, 0, stay);
    }
}

static void a_result_is_saved_and_loaded(void **state G_GNUC_UNUSED) {
    assert_true(g_file_set_contents("shop.gps", SHOP, -1, NULL));
    g_autoptr(gpssmc_model) model = NULL;
    g_autoptr(gpssmc_result) result = NULL, loaded = NULL, from_text = study(NULL);
    assert_int_equal(gpssmc_model_from_file("shop.gps", NULL, &model, NULL), GPSSMC_OK);
    assert_int_equal(gpssmc_run(model, NULL, NULL, &result, NULL), GPSSMC_OK);
    assert_false(g_file_test("shop.h5", G_FILE_TEST_EXISTS));
    assert_int_equal(gpssmc_result_save(result, "shop.h5", false, NULL), GPSSMC_OK);
    assert_int_equal(gpssmc_result_save(result, "shop.h5", false, NULL), GPSSMC_ERROR);
    assert_int_equal(gpssmc_result_load("shop.h5", NULL, &loaded, NULL), GPSSMC_OK);
    /* A loaded result may replace the very file that holds its samples. */
    assert_int_equal(gpssmc_result_save(loaded, "shop.h5", true, NULL), GPSSMC_OK);
    assert_same_figures(loaded, from_text);
    double before[50], after[50];
    assert_int_equal(gpssmc_result_samples(result, 0, CONTENT, before, 50, NULL), GPSSMC_OK);
    assert_int_equal(gpssmc_result_samples(loaded, 0, CONTENT, after, 50, NULL), GPSSMC_OK);
    assert_memory_equal(before, after, sizeof before);
    assert_int_equal(g_remove("shop.h5") | g_remove("shop.gps"), 0);
}

typedef struct {
    GThread *caller;
    uint64_t done;
    bool is_orderly;
} Watch;

static bool stop_after_a_hundred(void *context, const gpssmc_progress *progress) {
    Watch *watch = context;
    watch->is_orderly &=
        g_thread_self() == watch->caller && progress->done >= watch->done && progress->total == 1000000000;
    watch->done = progress->done;
    return progress->done < 100;
}

static void a_cancelled_study_keeps_what_was_done(void **state G_GNUC_UNUSED) {
    g_autoptr(gpssmc_model) model = model_of(SHOP);
    g_autoptr(gpssmc_options) options = OPTIONS("replications", "1e9", "threads", "3");
    g_autoptr(gpssmc_result) result = NULL;
    Watch watch = {g_thread_self(), 0, true};
    assert_int_equal(
        gpssmc_run(model, options, &(gpssmc_monitor){stop_after_a_hundred, &watch}, &result, NULL),
        GPSSMC_STOPPED);
    assert_true(watch.is_orderly && watch.done >= 100);
    g_autofree char *count =
        g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)gpssmc_result_replications(result));
    g_autoptr(gpssmc_options) as_many = OPTIONS("replications", count);
    g_autoptr(gpssmc_result) whole = study(as_many);
    assert_same_figures(result, whole);
}

static void a_faulty_model_gives_its_place(void **state G_GNUC_UNUSED) {
    g_autoptr(gpssmc_diagnostics) diagnostics = gpssmc_diagnostics_new();
    gpssmc_model *model;
    assert_int_equal(gpssmc_model_from_text("bad.gps", " GENERATE 1\n ADVANCE FN$Gone\n TERMINATE 1\n", NULL,
                                            &model, diagnostics),
                     GPSSMC_ERROR);
    assert_null(model);
    const gpssmc_diagnostic *fault = first_fault(diagnostics);
    assert_string_equal(fault->path, "bad.gps");
    assert_int_equal(fault->line, 2);
    assert_non_null(strstr(fault->text, "GONE"));
}

static void wrong_questions_are_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(gpssmc_options) options = OPTIONS("replications", "5");
    assert_int_equal(gpssmc_options_set(options, "replicas", "5", NULL), GPSSMC_USAGE);
    assert_int_equal(gpssmc_options_set(options, "replications", "-1", NULL), GPSSMC_USAGE);
    assert_int_equal(gpssmc_options_set(options, "replications", NULL, NULL), GPSSMC_USAGE);
    assert_string_equal(gpssmc_options_get(options, "replications"), "5");
    g_autoptr(gpssmc_result) result = study(options);
    double values[6];
    char *text;
    assert_int_equal(gpssmc_result_value(result, 1, CONTENT, "estimate", values, NULL), GPSSMC_USAGE);
    assert_int_equal(gpssmc_result_value(result, 0, "lifts", "estimate", values, NULL), GPSSMC_USAGE);
    assert_int_equal(gpssmc_result_value(result, 0, CONTENT, "declared", values, NULL), GPSSMC_USAGE);
    assert_int_equal(gpssmc_result_samples(result, 0, CONTENT, values, 6, NULL), GPSSMC_USAGE);
    assert_int_equal(gpssmc_result_format(result, "pdf", &text, NULL), GPSSMC_USAGE);
}

static void failures_print_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(gpssmc_model) model =
        model_of(" GENERATE 1\n SAVEVALUE Bad,(1/Q$Idle)\n TERMINATE 1\n START 1\n");
    g_autoptr(gpssmc_result) stopped = NULL, foreign = NULL;
    g_autoptr(gpssmc_diagnostics) diagnostics = gpssmc_diagnostics_new();
    assert_true(g_file_set_contents("foreign.h5", "not HDF5", -1, NULL));
    FILE *capture = tmpfile();
    fflush(NULL);
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    gpssmc_status ran = gpssmc_run(model, NULL, NULL, &stopped, diagnostics),
                  loaded = gpssmc_result_load("foreign.h5", NULL, &foreign, NULL);
    fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    assert_int_equal(lseek(fileno(capture), 0, SEEK_END), 0);
    assert_int_equal(close(out) | close(err) | fclose(capture) | g_remove("foreign.h5"), 0);
    assert_int_equal(ran, GPSSMC_ERROR);
    assert_int_equal(loaded, GPSSMC_ERROR);
    assert_int_equal(first_fault(diagnostics)->line, 2);
}

static bool collect(void *text, const char *lines) { return g_string_append(text, lines); }

/* All that one study gives as text, by way of a file. cmocka's assertions are for the main thread only. */
static gpointer whole_story(gpointer engine) {
    GString *story = g_string_new(NULL);
    g_autoptr(gpssmc_options) options = gpssmc_options_new();
    const char *const words[] = {"engine", engine,       "set",   "Stay=3.5", "threads",
                                 "2",      "confidence", "99.5%", "metric",   "storage"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i += 2)
        gpssmc_options_set(options, words[i], words[i + 1], NULL);
    g_autoptr(gpssmc_model) model = NULL;
    g_autoptr(gpssmc_result) result = NULL, loaded = NULL;
    if (gpssmc_model_from_text("shop.gps", SHOP, options, &model, NULL) ||
        gpssmc_run(model, options, NULL, &result, NULL) || gpssmc_result_save(result, engine, false, NULL) ||
        gpssmc_result_load(engine, NULL, &loaded, NULL) || g_remove(engine) ||
        gpssmc_report(model, options, &(gpssmc_printer){collect, story}, NULL))
        return g_string_free(story, TRUE);
    static const char *const formats[] = {"table", "csv", "json", "html"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = text_of(loaded, formats[i]);
        g_string_append(story, text);
    }
    return g_string_free(story, FALSE);
}

static void two_studies_at_once_in_turkish_equal_one_in_c(void **state G_GNUC_UNUSED) {
    g_autofree char *alone = whole_story("interpreter");
    assert_non_null(alone);
    assert_non_null(strstr(alone, "99.5% interval"));
    /* Set any earlier, LOCPATH makes glibc leak in the start-up of a library that HDF5 loads. */
    assert_true(g_setenv("LOCPATH", LOCALE_FOLDER, TRUE));
    assert_non_null(setlocale(LC_ALL, "tr_TR.UTF-8"));
    GThread *other = g_thread_new("other", whole_story, "native");
    g_autofree char *own = whole_story("interpreter"), *others = g_thread_join(other);
    g_autofree char *half = g_strdup_printf("%.1f", 0.5);
    setlocale(LC_ALL, "C");
    assert_string_equal(half, "0,5");
    assert_non_null(own);
    assert_non_null(others);
    assert_string_equal(own, alone);
    assert_string_equal(others, alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_follow_from_the_samples),
        cmocka_unit_test(a_sweep_lists_its_scenarios_and_metrics),
        cmocka_unit_test(one_set_of_options_serves_an_optimiser),
        cmocka_unit_test(a_result_is_saved_and_loaded),
        cmocka_unit_test(a_cancelled_study_keeps_what_was_done),
        cmocka_unit_test(a_faulty_model_gives_its_place),
        cmocka_unit_test(wrong_questions_are_refused),
        cmocka_unit_test(failures_print_nothing),
        cmocka_unit_test(two_studies_at_once_in_turkish_equal_one_in_c),
    };
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    if (!folder || g_chdir(folder) != 0) return 1;
    /* The folder goes only if the library has left nothing in it. */
    return cmocka_run_group_tests(tests, NULL, NULL) || g_rmdir(folder);
}
