#include "tests/support/unit.h"

#include "analyze/profile/bottom_up.h"
#include "analyze/profile/match.h"
#include "analyze/profile/sandwich.h"
#include "base/output.h"

/* The tree's self weights as folded lines, with two counts for a comparison. */
static const char *folded(fsvg_arena *arena, const fsvg_tree *tree)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_str *paths;
    assert_ok(FSVG_ALLOC(arena, paths, tree->count));
    for (size_t node = 1; node < tree->count; node++) {
        fsvg_str above = paths[tree->parent[node]];
        assert_ok(fsvg_arena_print(arena, &paths[node], "%.*s%s%s", FSVG_SPREAD(above),
                                   above.len ? ";" : "",
                                   fsvg_frame_name(tree->frames, tree->frame[node]).ptr));
        int before = tree->before_self ? (int)tree->before_self[node] : 0;
        if (tree->before_self && (before || tree->self[node]))
            fsvg_put_format(&out, "%s %d %d\n", paths[node].ptr, before, (int)tree->self[node]);
        else if (tree->self[node])
            fsvg_put_format(&out, "%s %d\n", paths[node].ptr, (int)tree->self[node]);
    }
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return test_stacks_or_error(arena, text, NULL);
}

static void the_halves_are(void **state)
{
    (void)state;
    static const struct {
        const char *name, *input, *pattern;
        int64_t min_total;
        const char *callers, *callees;
    } cases[] = {
        {"calls from everywhere merge", "m;a;f;x 1\nm;b;f;x 2\nm;b;f 4\nm;c 8\n", "f", 0,
         "f;a;m 1\nf;b;m 6\n", "f 4\nf;x 3\n"},
        {"recursion counts once", "m;f;g;f;x 5\n", "f", 0, "f;m 5\n", "f;g;f;x 5\n"},
        {"a root has no callers", "f;x 1\nm;f 2\n", "f", 0, "f 1\nf;m 2\n", "f 2\nf;x 1\n"},
        {"several functions", "m;f;g 1\nm;g 2\n", "f|g", 0, "f;m 1\ng;m 2\n", "f;g 1\ng 2\n"},
        {"light nodes stay closed", "m;a;f;x;y 1\nm;b;f;z;y 9\n", "f", 5, "f;a 1\nf;b;m 9\n",
         "f;x 1\nf;z;y 9\n"},
        {"both sides of a comparison", "a;f;x 3 0\nb;f 1 2\n", "f", 0, "f;a 3 0\nf;b 1 2\n",
         "f 1 2\nf;x 3 0\n"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_profile profile = test_profile(cases[i].input, NULL);
        fsvg_arena arena = {0};
        fsvg_tree tree;
        fsvg_sandwich sandwich;
        fsvg_error err;
        bool *chosen;
        assert_ok(fsvg_tree_merged(&profile, profile.metric, &arena, &tree));
        assert_ok(fsvg_match_frames(&profile.frames, "", cases[i].pattern, &arena, &chosen, &err));
        assert_ok(fsvg_make_sandwich(&tree, chosen, cases[i].min_total, &arena, &sandwich));
        test_expect_text(cases[i].name, folded(&arena, &sandwich.callers), cases[i].callers);
        test_expect_text(cases[i].name, folded(&arena, &sandwich.callees), cases[i].callees);
        fsvg_arena_free(&arena);
        fsvg_profile_release(&profile);
    }
}

/* Turned over in full, this tree would take five billion steps. */
static void a_deep_recursion_is_turned_over_only_so_far(void **state)
{
    (void)state;
    enum {
        DEPTH = 100000
    };
    fsvg_arena arena = {0};
    fsvg_profile profile = test_profile("f 1\n", NULL);
    fsvg_sample sample = profile.samples.items[0];
    uint32_t frame = profile.stacks.frame.items[sample.stack];
    for (size_t i = 1; i < DEPTH; i++) {
        assert_ok(fsvg_profile_push(&profile, frame, &sample.stack));
        fsvg_weight one = {profile.metric, {1, 0}};
        assert_ok(fsvg_profile_record(&profile, sample, FSVG_NO_TIME, &one, 1));
    }
    fsvg_tree tree, turned;
    assert_ok(fsvg_tree_merged(&profile, profile.metric, &arena, &tree));
    assert_ok(fsvg_turn_bottom_up(&tree, 0, &arena, &turned));
    assert_in_range(turned.count, 256, 1000);
    for (size_t row = 1; row < turned.count; row++)
        assert_int_equal(turned.total[row], DEPTH + 1 - row);
    fsvg_arena_free(&arena);
    fsvg_profile_release(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_halves_are),
        cmocka_unit_test(a_deep_recursion_is_turned_over_only_so_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
