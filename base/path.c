#include "base/path.h"

/* `text` has `length` bytes so far, none of them a leading slash. Returns the new length. */
static size_t append_parts(char *text, size_t length, fsvg_str path, bool is_absolute)
{
    for (fsvg_str part; fsvg_str_next_field(&path, '/', &part);) {
        fsvg_split last = fsvg_str_split_last((fsvg_str){text, length}, '/');
        bool can_climb = is_absolute || (length > 0 && !fsvg_str_is(last.after, ".."));
        if (fsvg_str_is(part, "..") && can_climb) {
            length = last.found ? last.before.len : 0;
        } else if (part.len > 0 && !fsvg_str_is(part, ".")) {
            if (length > 0)
                text[length++] = '/';
            memcpy(text + length, part.ptr, part.len);
            length += part.len;
        }
    }
    return length;
}

fsvg_status fsvg_path_resolve(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *resolved)
{
    if (fsvg_str_starts(path, "/"))
        folder = FSVG_STR("/");
    bool is_absolute = fsvg_str_starts(folder, "/");
    char *text;
    FSVG_TRY(FSVG_ALLOC(arena, text, folder.len + path.len + 2));
    text[0] = '/';
    char *parts = text + is_absolute;
    size_t length = append_parts(parts, 0, folder, is_absolute);
    length = append_parts(parts, length, path, is_absolute);
    parts[length] = '\0';
    *resolved = (fsvg_str){text, is_absolute + length};
    return FSVG_OK;
}
