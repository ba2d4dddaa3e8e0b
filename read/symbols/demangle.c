#include "read/symbols/demangle.h"

/* Mach-O puts one more underscore before every symbol. */
static fsvg_str without_extra_underscore(fsvg_str name)
{
    return fsvg_str_starts(name, "__") ? fsvg_str_skip(name, 1) : name;
}

static bool looks_mangled(fsvg_str name)
{
    if (name.len < 4 || name.ptr[0] != '_')
        return false;
    name = without_extra_underscore(name);
    return name.ptr[1] == 'Z' || (name.ptr[1] == 'R' && strchr("CINMXY", name.ptr[2]));
}

#ifdef FSVG_HAVE_DEMANGLE

#include "base/decimal.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>

enum {
    /* The demanglers use stack in proportion to the length of a symbol. */
    LONGEST_SYMBOL = 8192,
    /* Back-references let a short symbol stand for an exponentially long name. */
    LONGEST_NAME = 65536,
    RUST_HASH_LENGTH = sizeof "::h0123456789abcdef" - 1,
};

typedef int demangler(const char *symbol, int options, demangle_callbackref put, void *context);

typedef struct spelling {
    jmp_buf give_up;
    size_t len;
    char text[LONGEST_NAME];
} spelling;

static void put_piece(const char *piece, size_t len, void *context)
{
    spelling *out = context;
    if (len > sizeof out->text - out->len)
        longjmp(out->give_up, 1);
    if (len > 0)
        memcpy(out->text + out->len, piece, len);
    out->len += len;
}

static bool spell(demangler *demangle, const char *symbol, int options, spelling *out)
{
    out->len = 0;
    if (setjmp(out->give_up))
        return false;
    return demangle(symbol, options, put_piece, out) && out->len > 0;
}

static size_t symbol_length(fsvg_str name)
{
    static const bool ends_symbol[256] = {[0] = true,   ['@'] = true, ['+'] = true, ['['] = true,
                                          ['('] = true, [' '] = true, [':'] = true};
    size_t len = 0;
    while (len < name.len && !ends_symbol[(uint8_t)name.ptr[len]])
        len++;
    bool has_mark = len < name.len && name.ptr[len] == '[' && name.ptr[len - 1] == '_';
    return has_mark ? len - 1 : len;
}

static fsvg_status demangle_with(int options, fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    name = without_extra_underscore(name);
    size_t len = symbol_length(name);
    if (len > LONGEST_SYMBOL)
        return FSVG_OK;
    char symbol[LONGEST_SYMBOL + 1];
    memcpy(symbol, name.ptr, len);
    symbol[len] = '\0';

    /* Rust goes first: its legacy symbols are valid C++ too, and would keep their hash. */
    spelling out;
    if (!spell(rust_demangle_callback, symbol, 0, &out) &&
        !spell(cplus_demangle_v3_callback, symbol, options | DMGL_NO_RECURSE_LIMIT, &out))
        return FSVG_OK;
    fsvg_str suffix = fsvg_str_skip(name, len);
    if (suffix.len == 0)
        return fsvg_arena_copy(arena, (fsvg_str){out.text, out.len}, readable);
    return fsvg_arena_print(arena, readable, "%.*s%.*s", (int)out.len, out.text,
                            FSVG_SPREAD(suffix));
}

static bool ends_in_rust_hash(fsvg_str name)
{
    if (name.len <= RUST_HASH_LENGTH || name.len > LONGEST_SYMBOL)
        return false;
    fsvg_str hash = fsvg_str_skip(name, name.len - RUST_HASH_LENGTH);
    uint64_t value;
    return fsvg_str_starts(hash, "::h") && fsvg_parse_hex(fsvg_str_skip(hash, 3), &value);
}

/* A C++ demangler leaves a legacy Rust symbol half done: `_$LT$a..B$GT$::f::h0123456789abcdef`.
 * Mangling it again lets the Rust one finish. One that it refuses only loses its hash. */
static fsvg_status finish_rust_name(fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    *readable = fsvg_str_head(name, name.len - RUST_HASH_LENGTH);
    fsvg_buffer symbol = {0};
    FSVG_TRY(fsvg_buffer_append(arena, &symbol, FSVG_STR("_ZN")));
    while (name.len > 0) {
        fsvg_str part = fsvg_str_head(name, fsvg_str_find(name, "::"));
        fsvg_short_text length = fsvg_decimal_text((fsvg_decimal){(int64_t)part.len, 0});
        FSVG_TRY(fsvg_buffer_append(arena, &symbol, fsvg_str_of(length.text)));
        FSVG_TRY(fsvg_buffer_append(arena, &symbol, part));
        name = fsvg_str_skip(name, part.len + 2);
    }
    FSVG_TRY(fsvg_buffer_append(arena, &symbol, (fsvg_str){"E", sizeof "E"}));
    spelling out;
    bool is_rust = spell(rust_demangle_callback, symbol.items, 0, &out);
    FSVG_RELEASE(arena, symbol);
    return is_rust ? fsvg_arena_copy(arena, (fsvg_str){out.text, out.len}, readable) : FSVG_OK;
}

fsvg_status fsvg_demangle(fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    *readable = name;
    fsvg_str bare =
        fsvg_str_ends(name, ")") ? fsvg_str_head(name, fsvg_str_find(name, " (.llvm.")) : name;
    if (ends_in_rust_hash(bare))
        return finish_rust_name(arena, bare, readable);
    return looks_mangled(name) ? demangle_with(DMGL_NO_OPTS, arena, name, readable) : FSVG_OK;
}

fsvg_status fsvg_demangle_signature(fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    *readable = name;
    return looks_mangled(name) ? demangle_with(DMGL_PARAMS | DMGL_ANSI, arena, name, readable)
                               : FSVG_OK;
}

const char *fsvg_demangle_caveat(fsvg_str name)
{
    (void)name;
    return NULL;
}

#else

fsvg_status fsvg_demangle(fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    (void)arena;
    *readable = name;
    return FSVG_OK;
}

fsvg_status fsvg_demangle_signature(fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    return fsvg_demangle(arena, name, readable);
}

const char *fsvg_demangle_caveat(fsvg_str name)
{
    return looks_mangled(name) ? "C++ and Rust names stay mangled: this flamesvg was built without "
                                 "libiberty."
                               : NULL;
}

#endif
