/* Evaluates the statistical formulas named on standard input, for test_formulas.py to hold against SciPy. */
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "stats/interval.h"
#include "stats/mser.h"
#include "stats/selection.h"
#include "stats/validation.h"

static void print_all(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) printf("%.17g ", values[i]);
    putchar('\n');
}

#define PRINT(...) print_all((double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))

/* Pairs of K and N, folded in batches of `size` that are then merged. */
static void print_moments(const double *pairs, size_t count, size_t size) {
    Shape shape = {.stride = MOMENT_LANES};
    double total[CONTROL_PLANES * MOMENT_LANES] = {0};
    g_autofree double *cells = g_new0(double, count * 2 * MOMENT_LANES);
    g_autofree const double **rows = g_new(const double *, count);
    for (size_t i = 0; i < 2 * count; i++) cells[i * MOMENT_LANES] = pairs[i];
    for (size_t i = 0; i < count; i++) rows[i] = cells + 2 * i * MOMENT_LANES;
    for (size_t done = 0; done < count; done += size) {
        double part[CONTROL_PLANES * MOMENT_LANES] = {0};
        Batch batch = {rows + done, (int)MIN(size, count - done)};
        moments_fold(part, shape, batch);
        moments_merge(total, (double)done, part, batch.count, shape);
    }
    Series series = {total, MOMENT_LANES, (double)count, (double)count};
    Estimate pooled = pooled_estimate(series), singly = replication_estimate(series);
    PRINT(pooled.value, pooled.std_error, residual_skewness(series), singly.value, singly.std_error);
}

static void evaluate(const char *name, double *x, size_t count) {
    if (strcmp(name, "student") == 0) PRINT(student_upper_quantile(x[0], x[1]));
    if (strcmp(name, "branch") == 0) PRINT(branch_p_value((Branch){x[0], x[1], x[2], x[3]}));
    if (strcmp(name, "site") == 0) PRINT(site_p_value((const Branch *)x, count / 4));
    if (strcmp(name, "allowance") == 0)
        PRINT(selection_allowance((Selection){(int)x[0], x[1], x[2], x[3]}, x[4], x[5]));
    if (strcmp(name, "mser") == 0) PRINT(find_transient(x, x, (int)count).cut);
    if (strcmp(name, "moments") == 0) print_moments(x + 1, count / 2, (size_t)x[0]);
    if (strcmp(name, "wilson") == 0) {
        Interval interval = wilson_interval((Estimate){x[0], x[1], x[2]}, x[3], x[4]);
        PRINT(interval.low, interval.high);
    }
    if (strcmp(name, "holm") == 0) {
        holm_adjust(x, count);
        print_all(x, count);
    }
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        g_auto(GStrv) words = g_strsplit(line, " ", 0);
        size_t count = g_strv_length(words) - 1;
        g_autofree double *numbers = g_new0(double, count + 6);
        for (size_t i = 0; i < count; i++) numbers[i] = g_ascii_strtod(words[i + 1], NULL);
        evaluate(words[0], numbers, count);
    }
    free(line);
    return 0;
}
