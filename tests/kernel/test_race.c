/* The race between the engines, on a clock of the test's own. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "native/race.h"

/* A share of work takes the interpreter 100 microseconds. */
static bool compiled_wins(int compiled_microseconds) {
    Race race = {.started = 7};
    bool compiled = true;
    for (int step = 0, microseconds = 0; step < 5000; step++) {
        microseconds += compiled ? compiled_microseconds : 100;
        compiled = race_step(&race, race.started + microseconds / 1e6);
    }
    return compiled;
}

static void keeps_the_faster_engine(void **state) {
    (void)state;
    assert_true(compiled_wins(70));
    assert_false(compiled_wins(130));
}

static void keeps_the_compiled_model_in_a_draw(void **state) {
    (void)state;
    assert_true(compiled_wins(100));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_the_faster_engine),
                                       cmocka_unit_test(keeps_the_compiled_model_in_a_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
