#include "analyze/profile/names.h"

#include "base/decimal.h"

enum {
    SHORT_NAME = 80, /* bytes */
    LONGEST_NAME = 160,
};

/* "a.js" of "a.js:12:5". */
static fsvg_str without_position(fsvg_str location)
{
    uint64_t number;
    for (;;) {
        fsvg_split parts = fsvg_str_split_last(location, ':');
        if (!parts.found || !fsvg_parse_uint(parts.after, &number))
            return location;
        location = parts.before;
    }
}

static fsvg_split split_at(fsvg_str text, size_t at, size_t gap)
{
    return (fsvg_split){
        .before = fsvg_str_head(text, at), .after = fsvg_str_skip(text, at + gap), .found = true};
}

static fsvg_split find_location(fsvg_str name)
{
    size_t at;
    if (fsvg_str_drop_prefix(&name, "py::")) /* py::run:/srv/app.py */
        return fsvg_str_split(name, ':');
    if (fsvg_str_ends(name, ")") && (at = fsvg_str_find_last(name, " (")) != FSVG_NOT_FOUND)
        return split_at(fsvg_str_head(name, name.len - 1), at, 2); /* run (app.py:12) */
    if ((at = fsvg_str_find(name, " - ")) != FSVG_NOT_FOUND)       /* run - app.rb:12 */
        return split_at(name, at, 3);

    fsvg_split parts = fsvg_str_split_last(name, ' '); /* JS:*run /srv/app.js:12:5 */
    if (!parts.found && (at = fsvg_str_find(name, ".py:")) != FSVG_NOT_FOUND) {
        parts = split_at(name, at + 3, 1); /* app.py:run:12 */
        return (fsvg_split){.before = parts.after, .after = parts.before, .found = true};
    }
    parts.found &=
        without_position(parts.after).len < parts.after.len || fsvg_str_ends(name, ".js");
    return parts;
}

fsvg_split fsvg_split_location(fsvg_str name)
{
    if (fsvg_str_ends(name, " - (unknown)")) /* where rbspy says that C functions are */
        return split_at(name, fsvg_str_find_last(name, " - "), 3);
    fsvg_split parts = find_location(name);
    parts.after = without_position(parts.after);
    parts.found &= fsvg_str_has(parts.after, ".") || fsvg_str_starts(parts.after, "node:") ||
                   fsvg_str_starts(parts.after, "<");
    return parts;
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
