/* Chains against a plain array. Their lengths swing across the point where an index is built and dropped. */
#include <glib.h>

#include "bare_simulation.h"
#include "kernel/chain.h"
#include "kernel/pool.h"

enum { MOST_MEMBERS = 400, STEPS = 60000, SWING = 3000 };

typedef struct {
    Simulation *sim;
    GRand *random;
    Chain chain;
    GPtrArray *members, *spare;
} Bench;

static Transaction *member_at(const Bench *bench, unsigned index) {
    return index < bench->members->len ? bench->members->pdata[index] : NULL;
}

static unsigned count_above(const Bench *bench, double key, bool strictly) {
    unsigned count = 0;
    for (const Transaction *x; (x = member_at(bench, count)) && (strictly ? x->key > key : x->key >= key);)
        count++;
    return count;
}

static double any_key(const Bench *bench) { return g_rand_int_range(bench->random, -15, 15); }

static void insert(Bench *bench) {
    Transaction *x = g_ptr_array_steal_index_fast(bench->spare, 0);
    double key = any_key(bench);
    x->demand = g_rand_int_range(bench->random, 0, 100);
    bool ahead_of_peers = g_rand_int_range(bench->random, 0, 4) == 0;
    g_ptr_array_insert(bench->members, (int)count_above(bench, key, ahead_of_peers), x);
    if (ahead_of_peers) {
        x->key = key;
        chain_insert_after(bench->sim, &bench->chain, chain_last_above(bench->sim, &bench->chain, key, true),
                           x);
    } else {
        chain_insert_by_key(bench->sim, &bench->chain, x, key);
    }
}

static void remove_any(Bench *bench) {
    bool pops = g_rand_boolean(bench->random);
    int index = pops ? 0 : g_rand_int_range(bench->random, 0, (int)bench->members->len);
    Transaction *x = g_ptr_array_steal_index(bench->members, (unsigned)index);
    if (pops)
        assert_ptr_equal(chain_pop(bench->sim, &bench->chain), x);
    else
        chain_remove(bench->sim, &bench->chain, x);
    assert_int_equal(x->whereabouts, AT_LARGE);
    g_ptr_array_add(bench->spare, x);
}

static void check_searches(Bench *bench) {
    double key = any_key(bench);
    bool strictly = g_rand_boolean(bench->random);
    assert_ptr_equal(chain_last_above(bench->sim, &bench->chain, key, strictly),
                     member_at(bench, count_above(bench, key, strictly) - 1));
    int64_t room = g_rand_int_range(bench->random, -1, 6);
    unsigned fit = 0;
    while (member_at(bench, fit) && member_at(bench, fit)->demand > room) fit++;
    assert_ptr_equal(chain_first_fit(bench->sim, &bench->chain, room), member_at(bench, fit));
}

static void check_members(const Bench *bench) {
    unsigned count = 0;
    for (const Transaction *x = bench->chain.head; x; x = x->next)
        assert_ptr_equal(x, member_at(bench, count++));
    assert_int_equal(count, bench->members->len);
    assert_int_equal(chain_length(&bench->chain), count);
    assert_ptr_equal(bench->chain.tail, member_at(bench, count - 1));
}

static void agrees_with_an_array(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) members = g_ptr_array_new(), spare = g_ptr_array_new();
    Bench bench = {.sim = *state, .random = random, .members = members, .spare = spare};
    for (int i = 0; i < MOST_MEMBERS; i++) g_ptr_array_add(spare, new_transaction(bench.sim, 0));
    int indexed_steps = 0;
    for (int step = 0; step < STEPS; step++) {
        bool grows = g_rand_double(random) < (step / SWING % 2 ? 0.35 : 0.6);
        if (grows && spare->len) insert(&bench);
        if (!grows && members->len) remove_any(&bench);
        check_searches(&bench);
        if (step % 8 == 0) check_members(&bench);
        indexed_steps += bench.chain.index != NULL;
    }
    assert_in_range(indexed_steps, STEPS / 10, STEPS - STEPS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {BARE_SIMULATION_TEST(agrees_with_an_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
