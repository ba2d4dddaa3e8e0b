/* The coarse trees and the thinning that reports are made from, and their base64. */
#include "tests/support/unit.h"

#include "analyze/profile/bottom_up.h"
#include "analyze/profile/lanes.h"
#include "analyze/profile/thin.h"
#include "base/base64.h"

static const char stacks[] = "a;b;c 4\na;b 1\na;d;c 2\na;b;c 3\n";

/* "name@start=total" for each node but the root, after its parent's name. */
static const char *list_nodes(fsvg_arena *arena, const fsvg_tree *tree)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    for (size_t node = 1; node < tree->count; node++) {
        assert_true(tree->parent[node] < node);
        fsvg_put_str(&out, fsvg_frame_name(tree->frames, tree->frame[tree->parent[node]]));
        fsvg_put_format(&out, ">%s", fsvg_frame_name(tree->frames, tree->frame[node]).ptr);
        if (tree->start)
            fsvg_put_format(&out, "@%d", (int)tree->start[node]);
        fsvg_put_format(&out, "=%d ", (int)tree->total[node]);
    }
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return text.ptr;
}

static void a_lane_keeps_the_runs_that_are_heavy_enough(void **state)
{
    static const struct {
        const char *name;
        int64_t min_weight;
        size_t left_out;
        const char *want;
    } cases[] = {
        {"all of them", 0, 0, ">a@0=10 a>b@7=3 b>c@7=3 a>d@5=2 d>c@5=2 a>b@0=5 b>c@0=4 "},
        {"the heavy ones", 4, 4, ">a@0=10 a>b@0=5 b>c@0=4 "},
    };
    fsvg_arena arena = {0};
    fsvg_profile profile = test_profile(stacks, &(fsvg_read_options){.keep_order = true});
    fsvg_lanes lanes;
    assert_ok(fsvg_find_lanes(&profile, &arena, &lanes));
    assert_int_equal(lanes.len, 1);
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_tree tree;
        size_t left_out = 0;
        assert_ok(
            fsvg_lane_tree(&profile, lanes.items, cases[i].min_weight, &arena, &tree, &left_out));
        test_expect_text(cases[i].name, list_nodes(&arena, &tree), cases[i].want);
        assert_int_equal(left_out, cases[i].left_out);
    }
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
    (void)state;
}

static void bottom_up_starts_from_self_weight(void **state)
{
    fsvg_arena arena = {0};
    fsvg_profile profile = test_profile(stacks, NULL);
    fsvg_tree tree, turned;
    assert_ok(fsvg_tree_merged(&profile, profile.metric, &arena, &tree));
    assert_ok(fsvg_turn_bottom_up(&tree, 3, &arena, &turned));
    assert_int_equal(turned.total[FSVG_ROOT], 10);
    test_expect_text("light nodes stay closed", list_nodes(&arena, &turned),
                     ">b=1 >c=9 c>b=7 c>d=2 b>a=7 ");
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
    (void)state;
}

static void thinning_joins_light_calls(void **state)
{
    static const struct {
        const char *name;
        int64_t min_weight;
        const char *want;
    } cases[] = {
        {"nothing", 0, "a;b 1\na;b;c 7\na;d;c 2\n"},
        {"a light branch", 3, "a;[others] 2\na;b 1\na;b;c 7\n"},
        {"everything", 11, "[others] 10\n"},
    };
    fsvg_arena arena = {0};
    fsvg_profile profile = test_profile(stacks, NULL);
    fsvg_tree tree;
    assert_ok(fsvg_tree_merged(&profile, profile.metric, &arena, &tree));
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_thinned thinned;
        fsvg_thinning thinning = {.min_weight = cases[i].min_weight};
        assert_ok(fsvg_thin_profile(&profile, &tree, thinning, &thinned));
        test_expect_text(cases[i].name, test_folded(&arena, &thinned.profile), cases[i].want);
        fsvg_profile_release(&thinned.profile);
    }
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
    (void)state;
}

static void base64_follows_rfc_4648(void **state)
{
    static const char *const cases[][2] = {
        {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}, {"\xfb\xff", "+/8="}};
    fsvg_arena arena = {0};
    fsvg_str text, bytes;
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_output out = fsvg_output_to_memory(&arena);
        fsvg_put_base64(&out, fsvg_str_of(cases[i][0]));
        assert_ok(fsvg_output_text(&out, &text));
        test_expect_text(cases[i][1], text.ptr, cases[i][1]);
        assert_ok(fsvg_decode_base64(text, &arena, &bytes));
        assert_true(fsvg_str_is(bytes, cases[i][0]));
    }
    assert_int_equal(fsvg_decode_base64(FSVG_STR("Zg!"), &arena, &bytes), FSVG_ERR_SYNTAX);
    fsvg_arena_free(&arena);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lane_keeps_the_runs_that_are_heavy_enough),
        cmocka_unit_test(bottom_up_starts_from_self_weight),
        cmocka_unit_test(thinning_joins_light_calls),
        cmocka_unit_test(base64_follows_rfc_4648),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
