#include "model/names/short.h"

#include "model/names/name.h"

enum {
    SHORT_NAME = 80, /* bytes */
    LONGEST_NAME = 160,
};

fsvg_name_forms fsvg_shorten_path(fsvg_str path)
{
    fsvg_str base = fsvg_str_split_last(path, '/').after;
    bool is_bracketed = fsvg_str_starts(path, "[");
    base = base.len > 0 && !is_bracketed ? base : path;
    return (fsvg_name_forms){path, base, base};
}

/* cProfile's `<built-in method builtins.sorted>` and `<method 'sort' of 'list' objects>`. */
static fsvg_str unwrap_builtin(fsvg_str name)
{
    fsvg_str inner = name;
    if (fsvg_str_drop_prefix(&inner, "<built-in method "))
        return fsvg_str_until(inner, " >");
    return fsvg_str_drop_prefix(&inner, "<method '") ? fsvg_str_until(inner, "'") : name;
}

fsvg_status fsvg_shorten_function(fsvg_str text, fsvg_arena *arena, fsvg_name_forms *forms)
{
    fsvg_str place = text;
    if (fsvg_str_drop_prefix(&place, FSVG_ANONYMOUS " ")) {
        *forms = (fsvg_name_forms){text, text, place};
        return FSVG_OK;
    }
    fsvg_name name = fsvg_parse_name(text);
    fsvg_qualified_name qualified;
    fsvg_parse_symbol(unwrap_builtin(name.symbol), &qualified);
    if (qualified.len == 0) { /* an anonymous function is known by its place */
        *forms = fsvg_shorten_path(text);
        return FSVG_OK;
    }
    const fsvg_name_part *own = &qualified.parts[qualified.own];
    const fsvg_name_part *end = &qualified.parts[qualified.len];
    bool has_scope = qualified.own > 0 && !fsvg_str_is(own->separator, "/");
    const fsvg_name_part *first = has_scope ? own - 1 : own;

    size_t room = 0, len = 0, own_at = 0;
    for (const fsvg_name_part *part = first; part < end; part++)
        room += part->separator.len + part->text.len;
    char *joined;
    FSVG_TRY(FSVG_ALLOC(arena, joined, room));
    for (const fsvg_name_part *part = first; part < end; part++) {
        if (part > first) {
            memcpy(joined + len, part->separator.ptr, part->separator.len);
            len += part->separator.len;
        }
        own_at = part == own ? len : own_at;
        memcpy(joined + len, part->text.ptr, part->text.len);
        len += part->text.len;
    }
    *forms = (fsvg_name_forms){text, {joined, len}, {joined + own_at, len - own_at}};
    return FSVG_OK;
}

/* Puts dots for what stands between `brackets`, a pair; a name that starts with one keeps that. */
static fsvg_status elide(fsvg_str *name, const char *brackets, fsvg_arena *arena)
{
    fsvg_buffer kept = {0};
    size_t depth = 0;
    for (size_t i = 0; i < name->len; i++) {
        char c = name->ptr[i];
        depth -= depth > 0 && c == brackets[1];
        if (depth == 0)
            FSVG_TRY(FSVG_PUSH(arena, kept, c));
        if (c != brackets[0] || i == 0 || depth++ > 0)
            continue;
        if (i + 1 < name->len && name->ptr[i + 1] != brackets[1])
            FSVG_TRY(fsvg_buffer_append(arena, &kept, FSVG_STR("...")));
    }
    if (depth == 0 && kept.len < name->len)
        *name = fsvg_buffer_text(&kept);
    return FSVG_OK;
}

/* What makes a name long is nearly always its template arguments, and next its parameters. */
fsvg_status fsvg_shorten_name(fsvg_str name, fsvg_arena *arena, fsvg_str *shortened)
{
    if (name.len > SHORT_NAME)
        FSVG_TRY(elide(&name, "<>", arena));
    if (name.len > SHORT_NAME)
        FSVG_TRY(elide(&name, "()", arena));
    size_t len = FSVG_MIN(name.len, LONGEST_NAME);
    while (len > 0 && len < name.len && (name.ptr[len] & 0xc0) == 0x80) /* inside a character */
        len--;
    return fsvg_arena_print(arena, shortened, "%.*s%s", FSVG_SPREAD(fsvg_str_head(name, len)),
                            len < name.len ? "..." : "");
}
