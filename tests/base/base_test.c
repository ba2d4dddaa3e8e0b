#include "base/decimal.h"
#include "base/intern.h"
#include "base/mismatch.h"
#include "base/output.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "tests/support/unit.h"

#include <errno.h>

static void decimals_read_as(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"12", "12"},
        {"-0.50", "-0.5"},
        {"5.", "5"},
        {".5", "0.5"},
        {"+1e3", "1000"},
        {"1.5E-3", "0.0015"},
        {"007.010", "7.01"},
        {"0.0000000004", "0"},
        {"0.9999999995", "1"},
        {"0e999999999999", "0"},
        {"1e-999999999999", "0"},
        {"123456789012345678.96", "123456789012345679"},
        {"9223372036854775807", "9223372036854775807"},
        {"9223372036854775808", "no"},
        {"1e19", "no"},
        {"", "no"},
        {".", "no"},
        {"1e", "no"},
        {"1,5", "no"},
        {" 1", "no"},
    };
    for (size_t i = 0; i < FSVG_COUNT(rows); i++) {
        fsvg_decimal value = {0};
        bool is_number = fsvg_parse_decimal(fsvg_str_of(rows[i][0]), &value);
        fsvg_short_text got = fsvg_decimal_text(value);
        test_expect_text(rows[i][0], is_number ? got.text : "no", rows[i][1]);
    }
}

static void numbers_are_written_and_rounded(void **state)
{
    (void)state;
    assert_string_equal(fsvg_decimal_grouped((fsvg_decimal){-12345678, 1}).text, "-1,234,567.8");
    assert_string_equal(fsvg_decimal_grouped((fsvg_decimal){INT64_MIN, 0}).text,
                        "-9,223,372,036,854,775,808");
    assert_string_equal(fsvg_fixed_text(12.3, 2).text, "12.30");

    int64_t shifted;
    assert_true(fsvg_shift_digits(-25, -1, &shifted) && shifted == -3);
    assert_true(fsvg_shift_digits(149, -2, &shifted) && shifted == 1);
    assert_true(fsvg_shift_digits(INT64_MAX, -19, &shifted) && shifted == 1);
    assert_false(fsvg_shift_digits(10, 18, &shifted));

    fsvg_decimal value;
    assert_true(fsvg_decimal_from_double(0.1 + 0.2, &value));
    assert_string_equal(fsvg_decimal_text(value).text, "0.3");
    assert_false(fsvg_decimal_from_double(1e19, &value));
    double number;
    assert_true(fsvg_parse_double(FSVG_STR("-0.0625e2"), &number) && number == -6.25);
    assert_false(fsvg_parse_double(FSVG_STR("1e999"), &number));
}

static void integers_must_fit(void **state)
{
    (void)state;
    uint64_t whole;
    int64_t integer;
    assert_true(fsvg_parse_uint(FSVG_STR("18446744073709551615"), &whole) && whole == UINT64_MAX);
    assert_false(fsvg_parse_uint(FSVG_STR("18446744073709551616"), &whole));
    assert_true(fsvg_parse_int(FSVG_STR("-9223372036854775808"), &integer) && integer == INT64_MIN);
    assert_false(fsvg_parse_int(FSVG_STR("9223372036854775808"), &integer));
    assert_true(fsvg_parse_hex(FSVG_STR("0xFf"), &whole) && whole == 255);
    assert_false(fsvg_parse_hex(FSVG_STR("10000000000000000"), &whole));
    assert_false(fsvg_parse_hex(FSVG_STR("0x"), &whole));
}

static void utf8_round_trips_and_refuses_the_rest(void **state)
{
    (void)state;
    for (uint32_t c = 0; c <= 0x10FFFF; c += 1 + c / 64) {
        char bytes[4];
        fsvg_str text = {bytes, fsvg_utf8_encode(c, bytes)};
        bool is_surrogate = c >= 0xD800 && c <= 0xDFFF;
        assert_int_equal(fsvg_utf8_next(&text), is_surrogate ? FSVG_REPLACEMENT_CHARACTER : c);
        assert_int_equal(text.len, is_surrogate ? 2 : 0);
    }
    static const char *const invalid[] = {"\x80", "\xC0\xAF", "\xE2\x82", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < FSVG_COUNT(invalid); i++) {
        fsvg_str text = fsvg_str_of(invalid[i]);
        assert_int_equal(fsvg_utf8_next(&text), FSVG_REPLACEMENT_CHARACTER);
        assert_int_equal(text.len, strlen(invalid[i]) - 1);
    }
}

static void both_prefix_finders_find_the_difference(void **state)
{
    (void)state;
    char a[150] = {0}, b[150] = {0};
    for (size_t differs = 0; differs < sizeof a; differs++) {
        b[differs] = 1;
        for (size_t len = 0; len <= sizeof a; len++) {
            fsvg_str left = {a, len}, right = {b, sizeof b};
            assert_int_equal(fsvg_common_prefix(left, right), FSVG_MIN(len, differs));
            assert_int_equal(fsvg_common_prefix_portable(right, left), FSVG_MIN(len, differs));
        }
        b[differs] = 0;
    }
}

static void tables_keep_what_they_are_given(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_map map = {0};
    fsvg_intern texts = {0};
    assert_int_equal(fsvg_map_get(&map, 0), FSVG_NONE);
    assert_int_equal(fsvg_intern_find(&texts, FSVG_STR("")), FSVG_NONE);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < 20000; i++) {
            uint32_t id = i + pass;
            assert_ok(fsvg_map_claim(&arena, &map, fsvg_pair(i, 0), &id));
            assert_int_equal(id, i);
            fsvg_short_text text = fsvg_decimal_text((fsvg_decimal){i, 0});
            assert_ok(fsvg_intern_add(&arena, &texts, fsvg_str_of(text.text), &id));
            assert_int_equal(id, i);
        }
    }
    assert_ok(fsvg_map_set(&arena, &map, fsvg_pair(7, 0), 1));
    assert_int_equal(fsvg_map_get(&map, fsvg_pair(7, 0)), 1);
    assert_int_equal(fsvg_map_get(&map, 7), FSVG_NONE);
    assert_int_equal(fsvg_intern_find(&texts, FSVG_STR("1234")), 1234);
    assert_int_equal(fsvg_intern_find(&texts, FSVG_STR("01234")), FSVG_NONE);
    assert_null(fsvg_arena_alloc(&arena, SIZE_MAX / 2, 4));
    fsvg_arena_free(&arena);
}

static int by_key(const void *keys, uint32_t a, uint32_t b)
{
    return FSVG_COMPARE(((const uint64_t *)keys)[a], ((const uint64_t *)keys)[b]);
}

static void sorting_is_stable(void **state)
{
    (void)state;
    uint64_t seed = 1, keys[300];
    uint32_t ids[FSVG_COUNT(keys)];
    for (uint32_t count = 0; count <= FSVG_COUNT(keys); count++) {
        for (uint32_t i = 0; i < count; i++) {
            ids[i] = i;
            keys[i] = test_random(&seed, 20);
        }
        assert_ok(fsvg_sort_ids(ids, count, by_key, keys));
        for (size_t i = 1; i < count; i++)
            assert_true(keys[ids[i - 1]] * count + ids[i - 1] < keys[ids[i]] * count + ids[i]);
    }
}

static int refuse(void *calls, const char *bytes, size_t count)
{
    (void)bytes, (void)count;
    ++*(int *)calls;
    return ENOSPC;
}

static void the_first_failed_write_sticks(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    int calls = 0;
    fsvg_output out = fsvg_output_to_sink(&arena, "out.svg", refuse, &calls);
    for (int i = 0; i < 1000; i++)
        fsvg_put_format(&out, "%1000d", i);
    fsvg_error err;
    assert_int_equal(fsvg_output_finish(&out, &err), FSVG_ERR_IO);
    assert_string_equal(err.message, "cannot write out.svg: No space left on device");
    assert_int_equal(calls, 1);
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_read_as),
        cmocka_unit_test(numbers_are_written_and_rounded),
        cmocka_unit_test(integers_must_fit),
        cmocka_unit_test(utf8_round_trips_and_refuses_the_rest),
        cmocka_unit_test(both_prefix_finders_find_the_difference),
        cmocka_unit_test(tables_keep_what_they_are_given),
        cmocka_unit_test(sorting_is_stable),
        cmocka_unit_test(the_first_failed_write_sticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
