#include "tests/support/unit.h"

#include "render/svg/label.h"

static void names_shorten_to_their_telling_part(void **state)
{
    (void)state;
    static const struct {
        const char *name, *want; /* the telling part, a bar, and the last part */
    } cases[] = {
        {"io/netty/handler/codec/http/HttpObjectDecoder.decode", "HttpObjectDecoder.decode|decode"},
        {"java.util.HashMap.get(Object)", "HashMap.get|get"},
        {"java.lang.Thread.run(Thread.java:829)", "Thread.run|run"},
        {"Lio/netty/Channel;::write", "Channel;::write|write"},
        {"java/lang/String.<init>", "String.<init>|String.<init>"},
        {"github.com/acme/shop/cart.(*Cart).Total", "(*Cart).Total|Total"},
        {"net/http.HandlerFunc.ServeHTTP", "HandlerFunc.ServeHTTP|ServeHTTP"},
        {"main.serve.func1.2", "main.serve.func1.2|serve.func1.2"},
        {"std::vector<int, std::allocator<int> >::push_back(int const&)",
         "vector::push_back|push_back"},
        {"void geo::Tree<3>::build<true>(unsigned long) const", "Tree::build|build"},
        {"routing::Planner::operator()(int)", "Planner::operator()|operator()"},
        {"std::ostream::operator<<(int)", "ostream::operator<<|operator<<"},
        {"operator new(unsigned long)", "operator new|operator new"},
        {"(anonymous namespace)::Parser::next()", "Parser::next|next"},
        {"<alloc::vec::Vec<T> as core::ops::Drop>::drop::h0123456789abcdef", "Vec::drop|drop"},
        {"hashbrown::entry::<impl hashbrown::Map<K,V>>::insert", "entry::insert|insert"},
        {"std::rt::lang_start::{{closure}}", "rt::lang_start::{{closure}}|lang_start::{{closure}}"},
        {"do_sock_write.isra.10", "do_sock_write.isra.10|do_sock_write.isra.10"},
        {"libc.so.1`memcpy", "memcpy|memcpy"},
        {"[libz.so.1.2]", "[libz.so.1.2]|[libz.so.1.2]"},
        {"charge (billing/invoice.py:12)", "charge|charge"},
        {"<module> (app.py:3)", "<module>|<module>"},
        {"block in total - /srv/app/order.rb:41", "block in total|block in total"},
        {"Shop::Order#total", "Order#total|total"},
        {"JS:*render /srv/shop/view.js:10:4", "render|render"},
        {"/srv/shop/lib/view.js", "view.js|view.js"},
        {"GC Thread#0", "GC Thread#0|GC Thread#0"},
        {"kworker/0:1", "kworker/0:1|kworker/0:1"},
        {"-[NSView drawRect:]", "-[NSView drawRect:]|-[NSView drawRect:]"},
        {"(garbage collector)", "(garbage collector)|(garbage collector)"},
        {"", "|"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_name_forms forms;
        fsvg_str got;
        assert_ok(fsvg_shorten_function(fsvg_str_of(cases[i].name), &arena, &forms));
        assert_ok(fsvg_arena_print(&arena, &got, "%.*s|%.*s", FSVG_SPREAD(forms.telling),
                                   FSVG_SPREAD(forms.last)));
        test_expect_text(cases[i].name, got.ptr, cases[i].want);
    }
    fsvg_arena_free(&arena);
}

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
        cmocka_unit_test(names_shorten_to_their_telling_part),
        cmocka_unit_test(a_label_is_the_best_form_that_fits),
        cmocka_unit_test(any_name_gives_a_label_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
