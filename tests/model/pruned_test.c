#include "tests/support/unit.h"

#include "base/output.h"
#include "layout/visible.h"
#include "model/pruned.h"

static fsvg_profile random_profile(fsvg_arena *arena, uint64_t *seed, bool is_diff)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_put(&out, is_diff ? "main;work 1 2\n" : "main;work 1\n");
    for (uint64_t lines = test_random(seed, 200); lines > 0; lines--) {
        for (uint64_t depth = 1 + test_random(seed, 40); depth > 0; depth--)
            fsvg_put_format(&out, "%c%c", "aaaaaabc"[test_random(seed, 8)], depth > 1 ? ';' : ' ');
        if (is_diff)
            fsvg_put_format(&out, "%d ", (int)test_random(seed, 4));
        fsvg_put_format(&out, "%d\n", (int)test_random(seed, test_random(seed, 9) ? 3 : 50));
    }
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return test_profile(text.ptr, NULL);
}

/* In a comparison each stack is as wide as its larger side. */
static fsvg_tree widths_of(fsvg_arena *arena, const fsvg_tree *tree)
{
    fsvg_tree widths = *tree;
    int64_t *self;
    assert_ok(FSVG_ALLOC(arena, self, tree->count));
    for (size_t node = 0; node < tree->count; node++)
        self[node] = tree->larger_self ? tree->larger_self[node]
                                       : FSVG_MAX(tree->self[node],
                                                  tree->before_self ? tree->before_self[node] : 0);
    assert_ok(fsvg_tree_set_weights(&widths, self, NULL, arena));
    return widths;
}

/* All that a picture takes from a tree. */
static const char *describe(fsvg_arena *arena, const fsvg_tree *sides, int64_t least)
{
    const fsvg_tree widths = widths_of(arena, sides), *tree = &widths;
    fsvg_visible visible;
    uint32_t *children;
    assert_ok(fsvg_find_visible(tree, (fsvg_visible_limits){.min_weight = least}, FSVG_ORDER_NAME,
                                arena, &visible));
    assert_ok(fsvg_count_children(tree, &visible, arena, &children));
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_put_format(&out, "%zu left out\n", visible.left_out);
    for (size_t i = 0; i < visible.len; i++) {
        uint32_t node = visible.items[i].node;
        fsvg_put_format(&out, "%u %u %d %d %u\n", visible.items[i].depth, tree->frame[node],
                        (int)tree->self[node], (int)tree->total[node], children[i]);
        if (sides->before_total)
            fsvg_put_format(&out, "%d %d %d %d\n", (int)sides->self[node], (int)sides->total[node],
                            (int)sides->before_self[node], (int)sides->before_total[node]);
    }
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return text.ptr;
}

static void a_pruned_tree_draws_like_the_whole(void **state)
{
    (void)state;
    size_t pruned_nodes = 0;
    for (uint64_t round = 1; round <= 300; round++) {
        uint64_t seed = round;
        fsvg_arena arena = {0};
        fsvg_profile profile = random_profile(&arena, &seed, round % 3 == 0);
        assert_int_equal(profile.is_diff, round % 3 == 0);
        int64_t least = 1 + (int64_t)test_random(&seed, round % 10 ? 20 : 2000);
        fsvg_tree whole, pruned;
        assert_ok(fsvg_tree_merged(&profile, profile.metric, &arena, &whole));
        assert_ok(fsvg_tree_pruned(&profile, least, &arena, &pruned));
        assert_string_equal(describe(&arena, &pruned, least), describe(&arena, &whole, least));
        pruned_nodes += pruned.pruned;
        fsvg_profile_release(&profile);
        fsvg_arena_free(&arena);
    }
    assert_true(pruned_nodes > 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pruned_tree_draws_like_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
