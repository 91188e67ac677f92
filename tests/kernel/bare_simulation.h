/* A cmocka fixture: a Simulation of an empty model, as an owner of memory for the kernel's containers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kernel/state.h"

static int bare_simulation_new(void **state) {
    static const Model empty;
    Simulation *sim = *state = simulation_new(&empty);
    if (!sim) return -1;
    assert_int_equal((uintptr_t)sim % _Alignof(Simulation), 0);
    sim->settings = run_settings_default();
    return 0;
}

static int bare_simulation_free(void **state) {
    simulation_free(*state);
    return 0;
}

#define BARE_SIMULATION_TEST(test) \
    cmocka_unit_test_setup_teardown(test, bare_simulation_new, bare_simulation_free)
