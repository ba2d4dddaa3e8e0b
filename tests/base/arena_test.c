#include "tests/support/unit.h"

static void an_array_keeps_its_items_from_small_pages_to_huge(void **state)
{
    (void)state;
    enum {
        COUNT = 3000000
    };
    fsvg_arena arena = {0};
    fsvg_ids numbers = {0};
    uint32_t *zeros;
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(FSVG_PUSH(&arena, numbers, i));
    assert_ok(FSVG_ALLOC(&arena, zeros, COUNT));
    size_t wrong = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        wrong += numbers.items[i] != i || zeros[i] != 0;
    assert_int_equal(wrong, 0);
    numbers.items[numbers.cap - 1] = 1;
    FSVG_RELEASE(&arena, numbers);
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_keeps_its_items_from_small_pages_to_huge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
