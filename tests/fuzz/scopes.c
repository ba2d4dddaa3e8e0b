/* The splitting of demangled names, which must only ever give slices of them. */
#include "read/size/binary/scopes.h"
#include "tests/fuzz/support.h"
#include "tests/fuzz/targets.h"

static void check_slices(fsvg_str name, const fsvg_symbol_scopes *scopes)
{
    FUZZ_REQUIRE(scopes->len <= FSVG_COUNT(scopes->items));
    for (size_t i = 0; i < scopes->len; i++) {
        fsvg_str part = scopes->items[i].name;
        FUZZ_REQUIRE(part.ptr >= name.ptr && part.ptr + part.len <= name.ptr + name.len);
    }
}

void fuzz_symbol_scopes(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_symbol_scopes scopes;
    for (fsvg_str name; fsvg_str_next_line(&bytes, &name);) {
        fsvg_find_scopes(name, &scopes);
        check_slices(name, &scopes);
        fsvg_find_go_scopes(name, &scopes);
        check_slices(name, &scopes);
    }
}
