/* The future events chain against GLib's sorted sequence. */
#include <glib.h>
#include <math.h>

#include "bare_simulation.h"
#include "kernel/future.h"
#include "kernel/measurement.h"
#include "kernel/pool.h"

typedef double Delay(GRand *random);

static double exponential(GRand *random) { return -log(1 - g_rand_double(random)); }

static double tied(GRand *random) { return g_rand_int_range(random, 1, 6); }

static double clustered(GRand *random) { return 100 * tied(random) + 1e-7 * exponential(random); }

static double far_off(GRand *random) {
    return exponential(random) * (g_rand_int_range(random, 0, 50) ? 1 : 1e12);
}

static double of_any_scale(GRand *random) { return pow(10, g_rand_double_range(random, -12, 12)); }

static double constant(GRand *random UNUSED) { return 0.3; }

typedef struct {
    Simulation *sim;
    GRand *random;
    Delay *delay;
    GSequence *sorted;
    GSequenceIter **places; /* in `sorted` by transaction number, or NULL */
    int count;
} Bench;

static int by_due(const void *left, const void *right, void *context UNUSED) {
    double a = ((const Transaction *)left)->due, b = ((const Transaction *)right)->due;
    return (a > b) - (a < b);
}

static void add(Bench *bench, Transaction *x) {
    future_add(bench->sim, x, bench->sim->clock + bench->delay(bench->random));
    bench->places[x->number] = g_sequence_insert_sorted(bench->sorted, x, by_due, NULL);
}

static void forget(Bench *bench, const Transaction *x) {
    GSequenceIter **place = &bench->places[x->number];
    assert_non_null(*place);
    assert_int_equal(x->whereabouts, AT_LARGE);
    g_sequence_remove(*place);
    *place = NULL;
}

static double earliest(const Bench *bench) {
    GSequenceIter *first = g_sequence_get_begin_iter(bench->sorted);
    return g_sequence_iter_is_end(first) ? INFINITY : ((const Transaction *)g_sequence_get(first))->due;
}

/* Takes all that are due next, as the scheduler does, and returns them as a list through `previous`. */
static Transaction *take_instant(Bench *bench) {
    Simulation *sim = bench->sim;
    Transaction *taken = NULL, *x = future_first(sim);
    assert_true(x->due == earliest(bench));
    for (sim->clock = x->due; x->due == sim->clock; x = sim->future.near) {
        future_take_first(&sim->future, x);
        forget(bench, x);
        sim->future.tied += taken != NULL;
        x->previous = taken;
        taken = x;
    }
    assert_true(earliest(bench) > sim->clock);
    return taken;
}

/* What a preemption does, at a clock that may lie short of the next event, as after --until. */
static void reschedule_any(Bench *bench) {
    Simulation *sim = bench->sim;
    if (g_rand_boolean(bench->random)) sim->clock += (future_first(sim)->due - sim->clock) / 2;
    Transaction *x = pool_at(sim, (size_t)g_rand_int_range(bench->random, 0, bench->count));
    future_remove(sim, x);
    forget(bench, x);
    add(bench, x);
}

static void churn(Bench *bench, int steps) {
    for (int step = 0, tuned = 0; step < steps;) {
        for (Transaction *x = take_instant(bench); x; x = x->previous, step++) add(bench, x);
        if (g_rand_int_range(bench->random, 0, 8) == 0) reschedule_any(bench);
        if (step - tuned < 300) continue;
        future_tune(bench->sim);
        tuned = step;
    }
}

/* The Simulation is reused, so each run starts with the wheel that the last one left. */
static void run(Simulation *sim, int count, Delay *first, Delay *second, bool drains) {
    Bench bench = {.sim = sim,
                   .random = g_rand_new_with_seed((guint32)count),
                   .delay = first,
                   .sorted = g_sequence_new(NULL),
                   .places = g_new0(GSequenceIter *, count + 1),
                   .count = count};
    clear_traffic(sim);
    for (int i = 0; i < count; i++) add(&bench, new_transaction(sim, 0));
    churn(&bench, 3000 + count);
    bench.delay = second;
    churn(&bench, 3000 + count);
    while (drains && earliest(&bench) < INFINITY) {
        take_instant(&bench);
        future_tune(sim);
    }
    if (!drains) future_clear(sim);
    assert_ptr_equal(future_first(sim), &sim->future.never);
    g_rand_free(bench.random);
    g_sequence_free(bench.sorted);
    g_free((void *)bench.places);
}

static Delay *const delays[] = {exponential, tied, clustered, far_off, of_any_scale, constant};

static void keeps_order_through_every_change_of_pace(void **state) {
    static const int counts[] = {3, 7, 40, 1500};
    for (size_t i = 0; i < G_N_ELEMENTS(delays); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(delays); j++)
            for (size_t k = 0; k < G_N_ELEMENTS(counts); k++)
                run(*state, counts[k], delays[i], delays[j], (i + j + k) % 2);
}

static void keeps_order_among_very_many(void **state) {
    run(*state, 100000, exponential, clustered, true);
    run(*state, 100000, tied, far_off, true);
}

static void uses_the_wheel_for_many_events(void **state) {
    Simulation *sim = *state;
    run(sim, 1000, exponential, exponential, false);
    assert_true(sim->future.scale > 0);
    run(sim, 3, exponential, exponential, false);
    assert_true(sim->future.scale == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_SIMULATION_TEST(keeps_order_through_every_change_of_pace),
        BARE_SIMULATION_TEST(keeps_order_among_very_many),
        BARE_SIMULATION_TEST(uses_the_wheel_for_many_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
