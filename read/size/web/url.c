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
    }
    url.path = text;
    return url;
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

bool fsvg_path_descend(fsvg_str *path)
{
    fsvg_split parts = fsvg_str_split(*path, '/');
    if (parts.found)
        *path = parts.after;
    return parts.found;
}

static size_t append_parts(char *joined, size_t length, fsvg_str path)
{
    while (path.len > 0) {
        fsvg_str part = fsvg_str_head(path, span_until(path, "/\\"));
        path = fsvg_str_skip(path, part.len + 1);
        if (fsvg_str_is(part, "..")) {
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

fsvg_status fsvg_path_join(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *joined)
{
    char *text;
    FSVG_TRY(FSVG_ALLOC(arena, text, folder.len + path.len + 2));
    size_t length = append_parts(text, append_parts(text, 0, folder), path);
    text[length] = '\0';
    *joined = (fsvg_str){text, length};
    return FSVG_OK;
}

/* webpack tells two modules of one file apart by `?` and four digits of a hash. */
static fsvg_str without_hash_query(fsvg_str name)
{
    fsvg_split parts = fsvg_str_split_last(name, '?');
    uint64_t hash;
    bool is_hash = parts.found && parts.after.len == 4 && fsvg_parse_hex(parts.after, &hash);
    return is_hash ? parts.before : name;
}

/* Under webpack, Next.js names its own sources from their compiled files, deep in its package. */
static bool is_next_internal(fsvg_str written)
{
    if (!fsvg_str_drop_prefix(&written, "webpack://_N_E/../../"))
        return false;
    while (fsvg_str_drop_prefix(&written, "../"))
        continue;
    return fsvg_str_starts(written, "src/");
}

fsvg_status fsvg_source_name(fsvg_arena *arena, fsvg_str written, fsvg_str *name)
{
    fsvg_str path = written;
    fsvg_url url = fsvg_url_parse(path);
    if (url.scheme.len > 0 && fsvg_str_starts(fsvg_str_skip(path, url.scheme.len), "://")) {
        bool is_remote = fsvg_str_starts(url.scheme, "http") || url.path.len == 0;
        path = fsvg_str_skip(path, url.scheme.len + 3 + (is_remote ? 0 : url.host.len));
        if (fsvg_str_starts(url.host, "@") && fsvg_str_drop_prefix(&path, "/"))
            fsvg_path_descend(&path);              /* the rest of a scoped project's name */
        fsvg_str_drop_prefix(&path, "/[project]"); /* Turbopack's root */
    }
    fsvg_split loaders = fsvg_str_split_last(path, '!');
    if (fsvg_str_starts(loaders.after, "."))
        path = loaders.after;
    FSVG_TRY(fsvg_path_join(arena, FSVG_STR(""), without_hash_query(path), name));
    if (is_next_internal(written))
        return fsvg_arena_print(arena, name, "node_modules/next/%.*s", FSVG_SPREAD(*name));
    /* Rollup starts the name of a virtual module with a NUL. */
    if (name->len > 0 && name->ptr[0] == '\0')
        *name = fsvg_str_skip(*name, 1);
    /* What a loader generates has only its project's name, and a hash that is not stable. */
    if (name->len == 0 && url.host.len > 0)
        *name = FSVG_STR(FSVG_UNNAMED_SOURCE);
    return name->len > 0 ? FSVG_OK : fsvg_arena_copy(arena, written, name);
}
