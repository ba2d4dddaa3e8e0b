#include "model/merge.h"
#include "model/quantity.h"
#include "model/tree.h"
#include "tests/support/unit.h"

static fsvg_profile in_unit(const char *folded, const char *unit)
{
    fsvg_profile profile = test_profile(folded, NULL);
    profile.metrics.items[0].name = "cost";
    profile.metrics.items[0].unit = unit;
    return profile;
}

static void merging_converts_or_refuses_units(void **state)
{
    (void)state;
    static const struct {
        const char *name, *first, *first_unit, *second, *second_unit, *want, *want_unit;
    } rows[] = {
        {"equal", "a 1\n", "bytes", "a 0.5\nb 2\n", "bytes", "a 1.5\nb 2\n", "bytes"},
        {"finer second", "a 1.5\n", "seconds", "a 2\n", "milliseconds", "a 1502\n", "milliseconds"},
        {"finer first", "a 2\n", "microseconds", "a 0.25\n", "seconds", "a 250002\n",
         "microseconds"},
        {"different", "a 1\n", "bytes", "a 1\n", "seconds",
         "the units differ: in is in bytes, but in is in seconds; choose a metric that both have "
         "with --metric",
         "bytes"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(rows); i++) {
        fsvg_profile into = in_unit(rows[i].first, rows[i].first_unit);
        fsvg_profile from = in_unit(rows[i].second, rows[i].second_unit);
        fsvg_error err;
        bool merged = fsvg_profile_merge(&into, &from, &err) == FSVG_OK;
        test_expect_text(rows[i].name, merged ? test_folded(&arena, &into) : err.message,
                         rows[i].want);
        test_expect_text(rows[i].name, fsvg_shown_metric(&into)->unit, rows[i].want_unit);
        fsvg_profile_release(&into);
        fsvg_profile_release(&from);
    }
    fsvg_arena_free(&arena);
}

static void a_negative_weight_is_the_earlier_side(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_profile profile = test_profile("a 5\n", NULL);
    assert_ok(fsvg_profile_record(&profile, (fsvg_sample){.stack = 1}, FSVG_NO_TIME,
                                  &(fsvg_weight){0, {-25, 1}}, 1));
    assert_string_equal(test_folded(&arena, &profile), "a 2.5 5\n");
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
}

static void label_sets_ignore_the_order_of_adding(void **state)
{
    (void)state;
    fsvg_profile profile;
    uint32_t one = FSVG_NO_LABELS, other = FSVG_NO_LABELS;
    assert_ok(fsvg_profile_init(&profile));
    assert_ok(fsvg_profile_label(&profile, FSVG_STR("b"), FSVG_STR("old"), &one));
    assert_ok(fsvg_profile_label(&profile, FSVG_STR("a"), FSVG_STR("1"), &one));
    assert_ok(fsvg_profile_label(&profile, FSVG_STR("b"), FSVG_STR("2"), &one));
    assert_ok(fsvg_profile_label(&profile, FSVG_STR("a"), FSVG_STR("1"), &other));
    assert_ok(fsvg_profile_label(&profile, FSVG_STR("b"), FSVG_STR("2"), &other));
    assert_int_equal(one, other);
    uint32_t value = fsvg_profile_label_value(&profile, one, FSVG_STR("b"));
    assert_string_equal(fsvg_frames_string(&profile.frames, value).ptr, "2");
    assert_int_equal(fsvg_profile_label_value(&profile, one, FSVG_STR("c")), FSVG_NONE);
    fsvg_profile_release(&profile);
}

static void only_neighbours_merge_in_time_order(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_profile profile = test_profile("m;a 1\nm;a;x 2\nm 4\nm;b 8\nm;a 16\n",
                                        &(fsvg_read_options){.keep_order = true});
    fsvg_tree tree;
    fsvg_error err;
    assert_ok(fsvg_tree_in_time_order(&profile, 0, &arena, &tree, &err));
    static const struct {
        const char *name;
        int64_t start, total;
    } want[] = {{"", 0, 31}, {"m", 0, 31}, {"a", 0, 3}, {"x", 1, 2}, {"b", 7, 8}, {"a", 15, 16}};
    assert_int_equal(tree.count, FSVG_COUNT(want));
    for (size_t i = 0; i < FSVG_COUNT(want); i++) {
        assert_string_equal(fsvg_frame_name(tree.frames, tree.frame[i]).ptr, want[i].name);
        assert_int_equal(tree.start[i], want[i].start);
        assert_int_equal(tree.total[i], want[i].total);
    }
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
}

static void quantities_read_as(void **state)
{
    (void)state;
    static const struct {
        fsvg_decimal amount;
        const char *unit, *want;
    } rows[] = {
        {{1240000000, 0}, "nanoseconds", "1.24 s"},
        {{9996, 1}, "milliseconds", "1.00 s"},
        {{15, 0}, "microseconds", "15.0 \xC2\xB5s"},
        {{7200, 0}, "seconds", "7,200 s"},
        {{0, 0}, "milliseconds", "0 s"},
        {{40055603, 0}, "bytes", "38.2 MiB"},
        {{12, 0}, "bytes", "12 B"},
        {{-2048, 0}, "bytes", "-2.00 KiB"},
        {{12345, 1}, "samples", "1,234.5 samples"},
    };
    for (size_t i = 0; i < FSVG_COUNT(rows); i++)
        assert_string_equal(fsvg_quantity_text(rows[i].amount, rows[i].unit).text, rows[i].want);
    assert_string_equal(fsvg_percent_text(1, 8, 2).text, "12.50");
    assert_string_equal(fsvg_percent_text(1, 0, 1).text, "0.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_converts_or_refuses_units),
        cmocka_unit_test(a_negative_weight_is_the_earlier_side),
        cmocka_unit_test(label_sets_ignore_the_order_of_adding),
        cmocka_unit_test(only_neighbours_merge_in_time_order),
        cmocka_unit_test(quantities_read_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
