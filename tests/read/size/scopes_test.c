#include "read/size/binary/scopes.h"
#include "tests/support/unit.h"

typedef struct scope_case {
    const char *symbol, *want;
} scope_case;

static void check(const scope_case *cases, size_t count,
                  void (*find)(fsvg_str, fsvg_symbol_scopes *))
{
    fsvg_arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        fsvg_symbol_scopes scopes;
        fsvg_str got = FSVG_STR("");
        find(fsvg_str_of(cases[i].symbol), &scopes);
        for (size_t j = 0; j < scopes.len; j++)
            assert_ok(fsvg_arena_print(&arena, &got, "%s%s%.*s%s", got.ptr, j > 0 ? " | " : "",
                                       FSVG_SPREAD(scopes.items[j].name),
                                       scopes.items[j].is_template ? "<>" : ""));
        test_expect_text(cases[i].symbol, got.ptr, cases[i].want);
    }
    fsvg_arena_free(&arena);
}

static void cpp_names_have_scopes(void **state)
{
    (void)state;
    static const scope_case cases[] = {
        {"main", ""},
        {"counter.0", ""},
        {"parse(std::string const&)", ""},
        {"a::B::run(a::C<int>) const", "a | B"},
        {"a::run() [clone .cold]", "a"},
        {"a::name[abi:cxx11]()", "a"},
        {"(anonymous namespace)::run()", "(anonymous namespace)"},
        {"std::vector<std::pair<int, a::B> >::clear()", "std | vector<> | clear"},
        {"void std::sort<int*>(int*, int*)", "std | sort<>"},
        {"std::map<a, b>::iterator const* c::find<a>(a)", "c | find<>"},
        {"int largest<int>(int, int)", "largest<>"},
        {"decltype ({parm#1}->x) a::get<b>(b)", "a | get<>"},
        {"void (*a::pick<int>())(int)", "a | pick<>"},
        {"void a::check<(1>2)>()", "a | check<>"},
        {"a::B::operator()(int)", "a | B"},
        {"a::B::operator std::string() const", "a | B"},
        {"a::B<int>::operator<<(int)", "a | B<> | operator<<"},
        {"bool a::operator==<int>(int, int)", "a | operator==<>"},
        {"bool a::operator< <int>(int, int)", "a | operator<<>"},
        {"operator new[](unsigned long)", ""},
        {"a::operators::run()", "a | operators"},
        {"a::run()::{lambda(int)#1}::operator()(int) const", "a"},
        {"non-virtual thunk to a::B::~B()", "a | B"},
        {"guard variable for a::run()::cache", "a"},
        {"vtable for a::B<int>", "a | B<>"},
        {"construction vtable for a::B-in-a::C", "a | B"},
        {"typeinfo name for Shape", "Shape"},
        {"typeinfo for char const*", ""},
        {"typeinfo for int", ""},
        {"typeinfo for wchar_t", ""},
        {"a::b<c", "a | b<>"},
    };
    check(cases, FSVG_COUNT(cases), fsvg_find_scopes);
}

static void rust_names_have_scopes(void **state)
{
    (void)state;
    static const scope_case cases[] = {
        {"core::fmt::write", "core | fmt"},
        {"app::main::{{closure}}", "app | main"},
        {"app::main::{closure#0}", "app | main"},
        {"core::ptr::drop_in_place<app::Item>", "core | ptr | drop_in_place<>"},
        {"core::ptr::drop_in_place::<fn(u8) -> u8>", "core | ptr | drop_in_place<>"},
        {"<app::Item as core::fmt::Debug>::fmt", "app | Item"},
        {"<&mut app::List<u8>>::push", "app | List<> | push"},
        {"<&T as core::fmt::Debug>::fmt", "core | fmt | Debug"},
        {"<[u8] as core::fmt::Debug>::fmt", "core | fmt | Debug"},
        {"<char>::escape_debug", ""},
        {"<u8 as <[_]>::to_vec_in::Convert>::to_vec", ""},
        {"<&[u8] as <app::Text>::new::Spec>::make", "app | Text"},
        {"core::fmt::num::<impl core::fmt::Debug for u8>::fmt", "core | fmt | num"},
    };
    check(cases, FSVG_COUNT(cases), fsvg_find_scopes);
}

static void go_names_have_packages(void **state)
{
    (void)state;
    static const scope_case cases[] = {
        {"main.main", "main"},
        {"net/http.(*Server).Serve", "net/http"},
        {"example.com/a/b.Sort[example.com/c.T]", "example.com/a/b"},
        {"type:.eq.main.T", ""},
        {"type..eq.net/http.Cookie", ""},
        {"go.itab.*io/fs.PathError,error", ""},
        {"go.buildid", ""},
        {"go.example.org/log.New", "go.example.org/log"},
        {"malloc", ""},
    };
    check(cases, FSVG_COUNT(cases), fsvg_find_go_scopes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpp_names_have_scopes),
        cmocka_unit_test(rust_names_have_scopes),
        cmocka_unit_test(go_names_have_packages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
