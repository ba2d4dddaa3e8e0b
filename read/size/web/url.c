#include "read/size/web/url.h"

#include "base/base64.h"

static size_t span_until(fsvg_str text, const char *stops)
{
    size_t length = 0;
    while (length < text.len && (text.ptr[length] == '\0' || !strchr(stops, text.ptr[length])))
        length++;
    return length;
}

fsvg_url fsvg_url_parse(fsvg_str text)
{
    fsvg_url url = {0};
    text = fsvg_str_trim(text);
    text = fsvg_str_head(text, span_until(text, "?#"));
    size_t colon = span_until(text, ":/");
    if (colon > 0 && colon < text.len && text.ptr[colon] == ':') {
        url.scheme = fsvg_str_head(text, colon);
        text = fsvg_str_skip(text, colon + 1);
    }
    if (fsvg_str_drop_prefix(&text, "//")) {
        url.host = fsvg_str_head(text, span_until(text, "/"));
        text = fsvg_str_skip(text, url.host.len);
        if (!fsvg_str_starts(url.host, "@")) /* webpack puts a scoped project's name here */
            url.host = fsvg_str_split_last(url.host, '@').after;
    }
    url.path = text;
    return url;
}

fsvg_status fsvg_url_without_secrets(fsvg_arena *arena, fsvg_str text, fsvg_str *shown)
{
    fsvg_url url = fsvg_url_parse(text);
    return fsvg_arena_print(arena, shown, "%.*s%s%s%.*s%.*s", FSVG_SPREAD(url.scheme),
                            url.scheme.len > 0 ? ":" : "", url.host.len > 0 ? "//" : "",
                            FSVG_SPREAD(url.host), FSVG_SPREAD(url.path));
}

fsvg_status fsvg_percent_decode(fsvg_arena *arena, fsvg_str text, fsvg_str *plain)
{
    if (!fsvg_str_has(text, "%")) {
        *plain = text;
        return FSVG_OK;
    }
    char *bytes;
    FSVG_TRY(FSVG_ALLOC(arena, bytes, text.len + 1));
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++) {
        uint64_t byte = (unsigned char)text.ptr[i], coded;
        if (byte == '%' && i + 2 < text.len &&
            fsvg_parse_hex((fsvg_str){text.ptr + i + 1, 2}, &coded)) {
            byte = coded;
            i += 2;
        }
        bytes[length++] = (char)byte;
    }
    *plain = (fsvg_str){bytes, length};
    return FSVG_OK;
}

fsvg_status fsvg_data_url_decode(fsvg_arena *arena, fsvg_str url, fsvg_str *contents)
{
    fsvg_split parts = fsvg_str_split(url, ',');
    FSVG_TRY(fsvg_percent_decode(arena, parts.after, contents));
    if (!fsvg_str_ends(parts.before, ";base64"))
        return FSVG_OK;
    /* Text that is not base64 stays as it is, for its reader to refuse. */
    fsvg_status status = fsvg_decode_base64(*contents, arena, contents);
    return status == FSVG_ERR_SYNTAX ? FSVG_OK : status;
}

fsvg_str fsvg_path_folder(fsvg_str path)
{
    fsvg_split parts = fsvg_str_split_last(path, '/');
    return parts.found ? parts.before : FSVG_STR("");
}

fsvg_str fsvg_common_folder(fsvg_str one, fsvg_str other)
{
    while (one.len > 0 && (!fsvg_str_equal(fsvg_str_head(other, one.len), one) ||
                           (other.len > one.len && other.ptr[one.len] != '/')))
        one = fsvg_path_folder(one);
    return one;
}

bool fsvg_path_descend(fsvg_str *path)
{
    fsvg_split parts = fsvg_str_split(*path, '/');
    if (parts.found)
        *path = parts.after;
    return parts.found;
}

static size_t append_parts(char *joined, size_t length, fsvg_str path, size_t *climbs)
{
    while (path.len > 0) {
        fsvg_str part = fsvg_str_head(path, span_until(path, "/\\"));
        path = fsvg_str_skip(path, part.len + 1);
        if (fsvg_str_is(part, "..")) {
            *climbs += length == 0;
            length = fsvg_path_folder((fsvg_str){joined, length}).len;
        } else if (part.len > 0 && !fsvg_str_is(part, ".")) {
            if (length > 0)
                joined[length++] = '/';
            memcpy(joined + length, part.ptr, part.len);
            length += part.len;
        }
    }
    return length;
}

fsvg_status fsvg_path_climb(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *joined,
                            size_t *climbs)
{
    char *text;
    FSVG_TRY(FSVG_ALLOC(arena, text, folder.len + path.len + 2));
    size_t length = append_parts(text, append_parts(text, 0, folder, climbs), path, climbs);
    text[length] = '\0';
    *joined = (fsvg_str){text, length};
    return FSVG_OK;
}

fsvg_status fsvg_path_join(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *joined)
{
    return fsvg_path_climb(arena, folder, path, joined, &(size_t){0});
}
