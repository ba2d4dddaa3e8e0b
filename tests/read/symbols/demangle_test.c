#include "read/symbols/demangle.h"
#include "read/symbols/symbol.h"
#include "tests/support/unit.h"

static const char *text_of(fsvg_arena *arena, fsvg_str slice)
{
    fsvg_str copy;
    assert_ok(fsvg_arena_copy(arena, slice, &copy));
    return copy.ptr;
}

static const char *demangled(fsvg_arena *arena, const char *symbol)
{
    fsvg_str name;
    assert_ok(fsvg_demangle(arena, fsvg_str_of(symbol), &name));
    return text_of(arena, name);
}

static void argument_lists_are_cut(void **state)
{
    (void)state;
    static const struct {
        const char *name, *want;
    } cases[] = {
        {"emit(char const*, int)", "emit"},
        {"Table::size() const", "Table::size"},
        {"grow(int) [clone .cold]", "grow"},
        {"Planner::operator()", "Planner::operator()"},
        {"W::run() const &::Local::step(int) &&", "W::run() const &::Local::step"},
        {"Planner::operator()(int)", "Planner::operator()"},
        {"operator<(Key const&, Key const&)", "operator<"},
        {"Out::operator<<(int)", "Out::operator<<"},
        {"Ptr<T>::operator->() const", "Ptr<T>::operator->"},
        {"cooperator(int)", "cooperator"},
        {"Slot<int (long)>::fire(long)", "Slot<int (long)>::fire"},
        {"(anonymous namespace)::settle(int)", "(anonymous namespace)::settle"},
        {"a::(anonymous namespace)::b(int)", "a::(anonymous namespace)::b"},
        {"f(int) const::{lambda(int)#1}::operator()(int)",
         "f(int) const::{lambda(int)#1}::operator()"},
        {"net/http.(*Client).Do", "net/http.(*Client).Do"},
        {"drop_in_place<fn(u8) -> (u8, u8)>", "drop_in_place<fn(u8) -> (u8, u8)>"},
        {"JS:*Page /app/(shop)/page.js:3:1", "JS:*Page /app/(shop)/page.js:3:1"},
        {"Ljava/io/File;.<init>(Ljava/lang/String;)V", "Ljava/io/File;.<init>"},
        {"Ljava/io/File;.open(Ljava/la", "Ljava/io/File;.open"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++)
        test_expect_text(cases[i].name,
                         text_of(&arena, fsvg_without_arguments(fsvg_str_of(cases[i].name))),
                         cases[i].want);
    fsvg_arena_free(&arena);
}

#ifdef FSVG_HAVE_DEMANGLE

static void symbols_demangle_to(void **state)
{
    (void)state;
    static const struct {
        const char *name, *symbol, *want;
    } cases[] = {
        {"C", "main", "main"},
        {"a name that is also a type's code", "i", "i"},
        {"only the look of C++", "_Zebra", "_Zebra"},
        {"only the look of Rust", "_RNG_seed", "_RNG_seed"},
        {"C++", "_ZN3geo4Tree5buildEii", "geo::Tree::build"},
        {"a template", "_Z3maxIiET_S0_S0_", "max<int>"},
        {"Mach-O", "__ZN3geo4Tree5buildEii", "geo::Tree::build"},
        {"a stub", "_Znwm@plt", "operator new@plt"},
        {"an offset", "_Z4stepv+0x1c", "step+0x1c"},
        {"a mark", "_Z4stepv_[k]", "step_[k]"},
        {"legacy Rust", "_ZN4shop4cart5total17h0f1e2d3c4b5a6978E", "shop::cart::total"},
        {"an LLVM suffix", "_ZN4shop5total17h0f1e2d3c4b5a6978E.llvm.42", "shop::total"},
        {"Rust v0", "_RNvNtCs1234_4shop4cart5total", "shop::cart::total"},
        {"half-demangled Rust", "_$LT$a..B$u20$as$u20$c..D$GT$::f::h0f1e2d3c4b5a6978",
         "<a::B as c::D>::f"},
        {"the same with a suffix", "a::f::h0f1e2d3c4b5a6978 (.llvm.42)", "a::f"},
        {"Rust with only its hash left", "Core<T,S>::poll::h0f1e2d3c4b5a6978", "Core<T,S>::poll"},
        {"a name as long as a hash", "net::handle_connection", "net::handle_connection"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++)
        test_expect_text(cases[i].name, demangled(&arena, cases[i].symbol), cases[i].want);
    fsvg_arena_free(&arena);
}

static void a_signature_has_its_types(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_str name;
    assert_ok(fsvg_demangle_signature(&arena, FSVG_STR("_Z3maxIiET_S0_S0_"), &name));
    assert_string_equal(name.ptr, "int max<int>(int, int)");
    fsvg_arena_free(&arena);
}

static void long_symbols_demangle_up_to_a_limit(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_str symbol;
    assert_ok(fsvg_arena_print(&arena, &symbol, "_Z3000x%02999dv", 0));
    assert_int_equal(strlen(demangled(&arena, symbol.ptr)), 3000);
    assert_ok(fsvg_arena_print(&arena, &symbol, "_Z30000x%029999dv", 0));
    assert_string_equal(demangled(&arena, symbol.ptr), symbol.ptr);
    fsvg_arena_free(&arena);
}

/* Each argument is a pair of the one before, so the name doubles with every few bytes. */
static void an_exponentially_long_name_stays_mangled(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_str symbol = FSVG_STR("_Z1fI1PIiiE");
    for (const char *last = "123456789ABCDEFGHIJKLMNOPQRSTUVW"; *last; last++)
        assert_ok(fsvg_arena_print(&arena, &symbol, "%sS0_IS%c_S%c_E", symbol.ptr, *last, *last));
    assert_ok(fsvg_arena_print(&arena, &symbol, "%sEvv", symbol.ptr));
    assert_string_equal(demangled(&arena, symbol.ptr), symbol.ptr);
    assert_string_equal(demangled(&arena, "_Z1fI1PIiiES0_IS1_S1_EEvv"),
                        "f<P<int, int>, P<P<int, int>, P<int, int> > >");
    fsvg_arena_free(&arena);
}

#else

static void a_build_without_a_demangler_says_so(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    assert_string_equal(demangled(&arena, "_Z4stepv"), "_Z4stepv");
    assert_non_null(strstr(fsvg_demangle_caveat(FSVG_STR("_Z4stepv")), "libiberty"));
    assert_null(fsvg_demangle_caveat(FSVG_STR("step")));
    fsvg_arena_free(&arena);
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(argument_lists_are_cut),
#ifdef FSVG_HAVE_DEMANGLE
        cmocka_unit_test(symbols_demangle_to),
        cmocka_unit_test(a_signature_has_its_types),
        cmocka_unit_test(long_symbols_demangle_up_to_a_limit),
        cmocka_unit_test(an_exponentially_long_name_stays_mangled),
#else
        cmocka_unit_test(a_build_without_a_demangler_says_so),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
