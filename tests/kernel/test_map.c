/* The hash table against a plain array. */
#include <glib.h>

#include "bare_simulation.h"
#include "kernel/map.h"

enum { MOST_KEYS = 2000 };

/* The keys are the multiples of `stride`, and each one's value is its flag in `present`. */
static void churn(Simulation *sim, int key_count, uint64_t stride) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)key_count);
    bool present[MOST_KEYS] = {0};
    uint32_t count = 0;
    Map map = {0};
    for (int step = 0; step < 20000; step++) {
        int chosen = g_rand_int_range(random, 0, key_count);
        if (present[chosen])
            map_remove(&map, (uint64_t)chosen * stride);
        else
            map_add(sim, &sim->arena, &map, (uint64_t)chosen * stride, &present[chosen]);
        present[chosen] = !present[chosen];
        count = present[chosen] ? count + 1 : count - 1;
        assert_int_equal(map.count, count);
        for (int i = 0; step % (key_count / 16 + 1) == 0 && i < key_count; i++)
            assert_ptr_equal(map_find(&map, (uint64_t)i * stride), present[i] ? &present[i] : NULL);
    }
}

static void agrees_with_an_array(void **state) {
    static const int key_counts[] = {3, 7, 30, MOST_KEYS};
    static const uint64_t strides[] = {1, 1 << 21, 0x100000001, (uint64_t)1 << 52};
    for (size_t i = 0; i < G_N_ELEMENTS(key_counts); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(strides); j++) churn(*state, key_counts[i], strides[j]);
}

static void zeroed_map_is_empty(void **state UNUSED) { assert_null(map_find(&(Map){0}, 0)); }

int main(void) {
    const struct CMUnitTest tests[] = {BARE_SIMULATION_TEST(agrees_with_an_array),
                                       cmocka_unit_test(zeroed_map_is_empty)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
