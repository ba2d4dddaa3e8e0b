#include "tests/support/unit.h"

#include "model/names/name.h"
#include "model/names/short.h"

static void what_surrounds_a_symbol_is_taken_off(void **state)
{
    (void)state;
    static const struct {
        const char *name, *want; /* module|symbol|file|line */
    } cases[] = {
        {"read_[k]", "|read||0"},
        {"libc.so.1`read", "libc.so.1|read||0"},
        {"libc.so.1`0x4f", "libc.so.1|0x4f||0"},
        {"Shop!List`1.Add", "Shop|List`1.Add||0"},
        {"List`1.Add", "|List`1.Add||0"},
        {"a::operator!=(int)", "|a::operator!=(int)||0"},
        {"pay (billing/cards.py:9)", "|pay|billing/cards.py|9"},
        {"pay (billing/cards.py)", "|pay|billing/cards.py|0"},
        {"load (<frozen runpy>:88)", "|load|<frozen runpy>|88"},
        {"py::pay:/srv/billing.py", "|pay|/srv/billing.py|0"},
        {"cards.py:pay:9", "|pay|cards.py|9"},
        {"save! - order.rb:41", "|save!|order.rb|41"},
        {"each [c function] - (unknown)", "|each [c function]|(unknown)|0"},
        {"order.rb:41:in 'Order#total'", "|Order#total|order.rb|41"},
        {"JS:*get total /srv/my shop/a.js:6:22", "|get total|/srv/my shop/a.js|6"},
        {"JS:~ node:internal/timers:6:22", "||node:internal/timers|6"},
        {"java.lang.Thread.run(Thread.java:829)", "|java.lang.Thread.run|Thread.java|829"},
        {"shop.Cart.add(java.lang.String)", "|shop.Cart.add(java.lang.String)||0"},
        {"shop/Cart.add:12_[j]", "|shop/Cart.add||12"},
        {"App.tsx:12", "|App.tsx:12||0"},
        {"kworker/0:1", "|kworker/0:1||0"},
        {"lookup (.cold)", "|lookup (.cold)||0"},
        {"RegExp:a (b.c)", "|RegExp:a (b.c)||0"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_name name = fsvg_parse_name(fsvg_str_of(cases[i].name));
        fsvg_str got;
        assert_ok(fsvg_arena_print(&arena, &got, "%.*s|%.*s|%.*s|%u", FSVG_SPREAD(name.module),
                                   FSVG_SPREAD(name.symbol), FSVG_SPREAD(name.file), name.line));
        test_expect_text(cases[i].name, got.ptr, cases[i].want);
    }
    fsvg_arena_free(&arena);
}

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
        {"(anonymous) app.js:12:30", "(anonymous) app.js:12:30|app.js:12:30"},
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
        {"hash_lookup_entry.cold", "hash_lookup_entry.cold|hash_lookup_entry.cold"},
        {"a::B::run(int) [clone .cold]", "B::run|run"},
        {"shop::price::h0123456789abcdef.llvm.77", "shop::price|price"},
        {"block (2 levels) in sum - report.rb:20",
         "block (2 levels) in sum|block (2 levels) in sum"},
        {"each [c function] - report.rb:20", "each|each"},
        {"openIDB/<", "openIDB/<|openIDB/<"},
        {"openIDB/</< (https://example.org/db.js:3:9)", "openIDB/</<|openIDB/</<"},
        {"a::run(int) const::{lambda(int)#1}::operator()(int) const",
         "a::run::{lambda(int)#1}::operator()|run::{lambda(int)#1}::operator()"},
        {"nsThread::Run some text", "nsThread::Run|Run"},
        {"SELECT count(*) FROM carts", "SELECT count(*) FROM carts|SELECT count(*) FROM carts"},
        {"RegExp:^(a.b)/c$", "RegExp:^(a.b)/c$|RegExp:^(a.b)/c$"},
        {"JS:~ /srv/shop/view.js:10:4", "view.js:10:4|view.js:10:4"},
        {"shop/Cart$$Lambda$1/0x0800.run", "Cart$$Lambda$1/0x0800.run|run"},
        {"io/netty/Pipe:.read_[j]", "Pipe:.read|read"},
        {"slices.Sort[go.shape.[]a/b.T]", "slices.Sort|Sort"},
        {"App\\Http\\Kernel->handle", "Kernel->handle|handle"},
        {"Shop.Cart..ctor(int32)", "Shop.Cart..ctor|Cart..ctor"},
        {"Cart.#total", "Cart.#total|#total"},
        {"com.shop.Cart.add [+3]", "Cart.add|add"},
        {"W::run() const &::Local::step", "Local::step|step"},
        {"W::run() volatile &&::Local::step(int)", "Local::step|step"},
        {"blur._omp_fn.0", "blur._omp_fn.0|blur._omp_fn.0"},
        {"<fn(u32) .> u32 as shop::Price>::total", "Price::total|total"},
        {"<built-in method builtins.sorted>", "builtins.sorted|sorted"},
        {"<method 'sort' of 'list' objects>", "sort|sort"},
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

static void the_own_name_survives_any_depth_of_scopes(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_buffer scopes = {0};
    for (int depth = 1; depth < 3 * FSVG_MOST_NAME_PARTS; depth++) {
        fsvg_str name;
        fsvg_name_forms forms;
        assert_ok(fsvg_buffer_append(&arena, &scopes, FSVG_STR("scope<int>::")));
        assert_ok(fsvg_arena_print(&arena, &name, "%.*sown(int)",
                                   FSVG_SPREAD(fsvg_buffer_text(&scopes))));
        assert_ok(fsvg_shorten_function(name, &arena, &forms));
        assert_true(fsvg_str_is(forms.telling, "scope::own"));
    }
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_surrounds_a_symbol_is_taken_off),
        cmocka_unit_test(names_shorten_to_their_telling_part),
        cmocka_unit_test(the_own_name_survives_any_depth_of_scopes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
