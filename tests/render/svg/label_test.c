#include "tests/support/unit.h"

#include "render/svg/label.h"

static void a_label_is_the_best_form_that_fits(void **state)
{
    (void)state;
    static const struct {
        double characters;
        const char *want;
    } cases[] = {
        {60, "io/netty/HttpObjectDecoder.decode"},
        {24, "HttpObjectDecoder.decode"},
        {15, "~Decoder.decode"},
        {9, "decode"},
        {5, "deco~"},
        {3, ""},
    };
    fsvg_arena arena = {0};
    fsvg_name_forms forms;
    assert_ok(fsvg_shorten_function(fsvg_str_of(cases[0].want), &arena, &forms));
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_label_text label =
            fsvg_fit_name((fsvg_font){10, 0.5}, &forms, cases[i].characters * 5);
        fsvg_str got;
        assert_ok(fsvg_arena_print(&arena, &got, "%s%.*s%s", label.lacks_start ? "~" : "",
                                   FSVG_SPREAD(label.text), label.lacks_end ? "~" : ""));
        test_expect_text(cases[i].want, got.ptr, cases[i].want);
    }
    fsvg_arena_free(&arena);
}

static void any_name_gives_a_label_that_fits(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a",  "Wide", "::", ".", "/",    "<", ">",
                                         "(",  ")",    " ",  "`", "[",    "]", "operator",
                                         "->", "\xff", "語", "{", " as ", "1", "JS:"};
    fsvg_font font = {12, 0};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        fsvg_arena arena = {0};
        fsvg_buffer name = {0};
        for (uint64_t count = 1 + test_random(&seed, 12); count > 0; count--)
            assert_ok(fsvg_buffer_append(
                &arena, &name, fsvg_str_of(pieces[test_random(&seed, FSVG_COUNT(pieces))])));
        fsvg_name_forms forms;
        assert_ok(fsvg_shorten_function(fsvg_buffer_text(&name), &arena, &forms));
        assert_true(forms.last.len > 0 && forms.last.len <= forms.telling.len);
        assert_ptr_equal(forms.last.ptr + forms.last.len, forms.telling.ptr + forms.telling.len);
        double width = (double)test_random(&seed, 150);
        fsvg_label_text label = fsvg_fit_name(font, &forms, width);
        double ellipsis = label.lacks_start || label.lacks_end ? font.size : 0;
        assert_true(fsvg_text_width(font, label.text) + ellipsis <= width + 1e-9);
        fsvg_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_label_is_the_best_form_that_fits),
        cmocka_unit_test(any_name_gives_a_label_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
