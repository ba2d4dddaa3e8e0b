/* Replays the inputs that once broke a parser. The sanitizers, or a crash, tell if one does again.
 */
#include "tests/fuzz/targets.h"
#include "tests/support/unit.h"

#include <glob.h>

static size_t count_matches(const char *pattern, const fuzz_target *replay)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return 0;
    for (size_t i = 0; replay && i < found.gl_pathc; i++) {
        fsvg_arena arena = {0};
        replay->run(replay, test_fixture(&arena, found.gl_pathv[i] + strlen("tests/fixtures/")));
        fsvg_arena_free(&arena);
    }
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void every_kept_input_is_survived(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fuzz_target target;
    size_t replayed = 0;
    for (size_t i = 0; fuzz_target_at(i, &target); i++) {
        fsvg_str pattern;
        assert_ok(fsvg_arena_print(&arena, &pattern, "tests/fixtures/fuzz/%s/*", target.name));
        replayed += count_matches(pattern.ptr, &target);
    }
    assert_int_equal(replayed, count_matches("tests/fixtures/fuzz/*/*", NULL));
    fsvg_arena_free(&arena);
}

static void every_target_survives_its_seeds(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fuzz_target target;
    for (size_t i = 0; fuzz_target_at(i, &target); i++) {
        fsvg_str pattern;
        if (!target.seeds)
            continue;
        assert_ok(fsvg_arena_print(&arena, &pattern, "tests/fixtures/%s", target.seeds));
        if (count_matches(pattern.ptr, &target) == 0)
            fail_msg("%s has no seeds", target.name);
    }
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kept_input_is_survived),
        cmocka_unit_test(every_target_survives_its_seeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
