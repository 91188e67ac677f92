/* A parameter is unset by counting its transaction's lives, and that count wraps in a long study. */
#include "bare_simulation.h"
#include "kernel/measurement.h"
#include "kernel/pool.h"

static void check_wrap(Simulation *sim, bool by_clearing) {
    sim->replication.cell_count = 2;
    Transaction *x = new_transaction(sim, 0);
    write_cell(sim, x, 0, integer_value(7));
    x->life = UINT32_MAX - 2;
    for (int life = 0; life < 6; life++) {
        write_cell(sim, x, 1, integer_value(life));
        assert_non_null(read_cell(x, 1));
        if (by_clearing)
            clear_traffic(sim);
        else
            destroy_transaction(sim, x);
        assert_ptr_equal(new_transaction(sim, 0), x);
        assert_null(read_cell(x, 0));
        assert_null(read_cell(x, 1));
    }
}

static void no_parameter_returns_after_a_death(void **state) { check_wrap(*state, false); }

static void no_parameter_returns_after_a_clear(void **state) { check_wrap(*state, true); }

int main(void) {
    const struct CMUnitTest tests[] = {BARE_SIMULATION_TEST(no_parameter_returns_after_a_death),
                                       BARE_SIMULATION_TEST(no_parameter_returns_after_a_clear)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
