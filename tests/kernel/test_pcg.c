/* The wrapped generator is the published pcg64. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "random/pcg.h"

/* The first outputs for seed 42 on stream 54. NumPy's PCG64 gives the same from that state. */
static const uint64_t key[4] = {0, 42, 0, 54};
static const uint64_t words[] = {0x86b1da1d72062b68, 0x1304aa46c9853d39, 0xa3670e9e0dd50358};

static void gives_the_reference_words(void **state) {
    (void)state;
    Pcg pcg;
    pcg_seed(&pcg, key);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) assert_int_equal(pcg_word(&pcg), words[i]);
}

static void units_are_never_0_or_1(void **state) {
    (void)state;
    assert_true(unit(0) == 0x1p-53);
    assert_true(unit(UINT64_MAX) == 1 - 0x1p-53);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gives_the_reference_words),
                                       cmocka_unit_test(units_are_never_0_or_1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
