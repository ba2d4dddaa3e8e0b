/* The build information, which `go version -m` prints. */
#include "read/size/binary/go/tables.h"

#include "base/varint.h"

enum {
    FLAGS_OFFSET = 15,
    HAS_INLINE_TEXTS = 2, /* since Go 1.18 */
    HEADER_SIZE = 32,
    LONGEST_PATH = 1024,
};

fsvg_status fsvg_go_escape(fsvg_arena *arena, fsvg_str path, fsvg_str *escaped)
{
    fsvg_str last = fsvg_str_split_last(path, '/').after;
    *escaped = path;
    if (!fsvg_str_has(last, "."))
        return FSVG_OK;
    fsvg_buffer text = {0};
    FSVG_TRY(fsvg_buffer_append(arena, &text, fsvg_str_head(path, path.len - last.len)));
    for (size_t i = 0; i < last.len; i++)
        FSVG_TRY(fsvg_buffer_append(
            arena, &text, last.ptr[i] == '.' ? FSVG_STR("%2e") : (fsvg_str){last.ptr + i, 1}));
    *escaped = fsvg_buffer_text(&text);
    return FSVG_OK;
}

static fsvg_str take_text(fsvg_str *rest)
{
    uint64_t length = 0;
    fsvg_take_varint(rest, &length);
    fsvg_str text = fsvg_str_head(*rest, length);
    *rest = fsvg_str_skip(*rest, length);
    return text;
}

/* "dep PATH VERSION SUM", with tabs. "=> PATH VERSION" on the next line replaces it. */
static fsvg_status add_module(fsvg_go *go, fsvg_str line, fsvg_str next)
{
    fsvg_split path = fsvg_str_split(line, '\t');
    fsvg_str version = fsvg_str_until(path.after, "\t"), escaped;
    if (fsvg_str_drop_prefix(&next, "=>\t"))
        version = fsvg_str_until(fsvg_str_split(next, '\t').after, "\t\n");
    FSVG_TRY(fsvg_go_escape(go->arena, path.before, &escaped));
    FSVG_TRY(fsvg_lookup_add(go->arena, &go->modules, path.before, path.before));
    FSVG_TRY(fsvg_lookup_add(go->arena, &go->modules, escaped, path.before));
    return fsvg_str_starts(version, "v")
               ? fsvg_lookup_add(go->arena, &go->versions, path.before, version)
               : FSVG_OK;
}

fsvg_status fsvg_go_read_modules(fsvg_go *go)
{
    fsvg_str rest =
        fsvg_elf_section_bytes(go->elf, fsvg_elf_find_section(go->elf, ".go.buildinfo"));
    if (rest.len < HEADER_SIZE || !(rest.ptr[FLAGS_OFFSET] & HAS_INLINE_TEXTS))
        return FSVG_OK;
    rest = fsvg_str_skip(rest, HEADER_SIZE);
    FSVG_TRY(fsvg_lookup_add(go->arena, &go->versions, FSVG_STR("std"), take_text(&rest)));
    fsvg_str lines = take_text(&rest);
    for (fsvg_str line; fsvg_str_next_line(&lines, &line);) {
        bool is_main = fsvg_str_drop_prefix(&line, "mod\t");
        if (is_main)
            go->main_module = fsvg_str_until(line, "\t");
        if (is_main || fsvg_str_drop_prefix(&line, "dep\t"))
            FSVG_TRY(add_module(go, line, lines));
    }
    return FSVG_OK;
}

fsvg_str fsvg_go_module_of(const fsvg_go *go, fsvg_str package, fsvg_str *folder)
{
    *folder = package;
    if (fsvg_str_is(package, "main"))
        return go->main_module;
    for (fsvg_str path = package; path.len > 0 && path.len < LONGEST_PATH;
         path = fsvg_str_split_last(path, '/').before) {
        fsvg_str module = fsvg_lookup_get(&go->modules, path);
        if (module.len > 0) {
            *folder = fsvg_str_skip(package, path.len + 1);
            return module;
        }
    }
    /* Only the standard library's paths start without a domain. */
    return fsvg_str_has(fsvg_str_until(package, "/"), ".") ? FSVG_STR("") : FSVG_STR("std");
}
