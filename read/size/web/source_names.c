#include "read/size/web/source_names.h"

#include "model/bundle.h"
#include "read/addresses.h"
#include "read/size/web/url.h"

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

/* A web address may stand anywhere, as in esbuild's `http-url:https://...` and webpack's
 * `external "https://..."`. Other queries tell the parts of one file apart, and stay. */
static fsvg_status drop_secrets(fsvg_arena *arena, fsvg_str *written)
{
    size_t at = FSVG_MIN(fsvg_str_find(*written, "http://"), fsvg_str_find(*written, "https://"));
    if (at == FSVG_NOT_FOUND)
        return FSVG_OK;
    fsvg_str clean;
    FSVG_TRY(fsvg_clean_addresses(arena, fsvg_str_skip(*written, at), &clean));
    return fsvg_arena_print(arena, written, "%.*s%.*s", (int)at, written->ptr, FSVG_SPREAD(clean));
}

static fsvg_status name_source(fsvg_arena *arena, fsvg_str written, fsvg_str *name, size_t *climbs)
{
    FSVG_TRY(drop_secrets(arena, &written));
    fsvg_str path = written;
    fsvg_url url = fsvg_url_parse(path);
    if (url.scheme.len > 0 && fsvg_str_starts(fsvg_str_skip(path, url.scheme.len), "://")) {
        bool is_remote = fsvg_str_starts(url.scheme, "http") || url.path.len == 0;
        path =
            fsvg_str_skip(path, (size_t)(url.host.ptr - path.ptr) + (is_remote ? 0 : url.host.len));
        if (fsvg_str_starts(url.host, "@") && fsvg_str_drop_prefix(&path, "/"))
            fsvg_path_descend(&path);              /* the rest of a scoped project's name */
        fsvg_str_drop_prefix(&path, "/[project]"); /* Turbopack's root */
    }
    fsvg_split loaders = fsvg_str_split_last(path, '!');
    if (fsvg_str_starts(loaders.after, "."))
        path = loaders.after;
    FSVG_TRY(fsvg_path_climb(arena, FSVG_STR(""), without_hash_query(path), name, climbs));
    if (is_next_internal(written)) {
        *climbs = 0;
        return fsvg_arena_print(arena, name, "node_modules/next/%.*s", FSVG_SPREAD(*name));
    }
    /* Rollup starts the name of a virtual module with a NUL. */
    if (name->len > 0 && name->ptr[0] == '\0')
        *name = fsvg_str_skip(*name, 1);
    /* What a loader generates has only its project's name, and a hash that is not stable. */
    if (name->len == 0 && url.host.len > 0)
        *name = FSVG_STR(FSVG_UNNAMED_SOURCE);
    return name->len > 0 ? FSVG_OK : fsvg_arena_copy(arena, written, name);
}

fsvg_status fsvg_source_name(fsvg_arena *arena, fsvg_str written, fsvg_str *name)
{
    return name_source(arena, written, name, &(size_t){0});
}

fsvg_status fsvg_source_place(fsvg_arena *arena, fsvg_str written, fsvg_str *place)
{
    size_t climbs = 0;
    fsvg_buffer text = {0};
    FSVG_TRY(name_source(arena, written, place, &climbs));
    if (fsvg_is_bracketed(*place))
        return FSVG_OK;
    if (fsvg_str_starts(written, "/") || fsvg_url_parse(written).scheme.len > 0)
        FSVG_TRY(fsvg_buffer_append(arena, &text, FSVG_STR("/")));
    else if (climbs == 0 && fsvg_str_starts(written, "./"))
        FSVG_TRY(fsvg_buffer_append(arena, &text, FSVG_STR("./")));
    for (; climbs > 0; climbs--)
        FSVG_TRY(fsvg_buffer_append(arena, &text, FSVG_STR("../")));
    fsvg_str start = fsvg_buffer_text(&text);
    fsvg_status status =
        fsvg_arena_print(arena, place, "%.*s%.*s", FSVG_SPREAD(start), FSVG_SPREAD(*place));
    FSVG_RELEASE(arena, text);
    return status;
}

fsvg_str fsvg_name_in_place(fsvg_str place)
{
    fsvg_str name = place;
    if (!fsvg_str_drop_prefix(&name, "/"))
        fsvg_str_drop_prefix(&name, "./");
    while (fsvg_str_drop_prefix(&name, "../"))
        continue;
    return name.len > 0 ? name : place;
}

typedef struct namesakes {
    size_t count;
    size_t shared; /* the length of the `../` that they all start with */
} namesakes;

fsvg_status fsvg_tell_sources_apart(fsvg_arena *arena, fsvg_strs places, fsvg_str *names)
{
    fsvg_intern distinct = {0};
    FSVG_VEC(namesakes) groups = {0};
    for (size_t i = 0; i < places.len; i++) {
        uint32_t id;
        size_t climb = places.items[i].len - fsvg_name_in_place(places.items[i]).len;
        FSVG_TRY(fsvg_intern_add(arena, &distinct, names[i], &id));
        FSVG_TRY(FSVG_EXTEND(arena, groups, (size_t)id + 1));
        if (groups.items[id].count++ == 0 || climb < groups.items[id].shared)
            groups.items[id].shared = climb;
    }
    for (size_t i = 0; i < places.len; i++) {
        uint32_t id = fsvg_intern_find(&distinct, names[i]);
        if (id < groups.len && groups.items[id].count > 1)
            names[i] = fsvg_str_skip(places.items[i], groups.items[id].shared);
    }
    return FSVG_OK;
}
