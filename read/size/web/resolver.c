#include "read/size/web/resolver.h"

static fsvg_status find_listed(fsvg_resolver *r, fsvg_str folder, fsvg_str *path,
                               fsvg_site_file **file)
{
    FSVG_TRY(fsvg_path_join(&r->passing, folder, *path, path));
    *file = fsvg_site_file_at(r->site, *path);
    return FSVG_OK;
}

/* Also through a linked folder. */
static fsvg_status find_file(fsvg_resolver *r, fsvg_str folder, fsvg_str path,
                             fsvg_site_file **file)
{
    FSVG_TRY(find_listed(r, folder, &path, file));
    if (*file || !r->site->has_links)
        return FSVG_OK;
    fsvg_folder_file linked;
    FSVG_TRY(fsvg_folder_find(&r->site->folder, path, &r->passing, &linked));
    *file = fsvg_site_file_at(r->site, linked.real_name);
    return FSVG_OK;
}

/* Steps `folder` down from the top, which is empty, toward the file `name`. */
static bool next_ancestor(fsvg_str name, fsvg_str *folder)
{
    size_t start = folder->len + (folder->len > 0);
    fsvg_split parts = fsvg_str_split(fsvg_str_skip(name, start), '/');
    *folder = fsvg_str_head(name, start + parts.before.len);
    return parts.found;
}

/* Puts the address after the page's <base href>, and decodes its path, which is empty if it can
 * lead to no file. The host is empty if it is the site's own. */
static fsvg_status parse_address(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text,
                                 fsvg_url *url)
{
    *url = fsvg_url_parse(text);
    if (url->path.len > FSVG_LONGEST_ADDRESS || (url->scheme.len > 0 && url->host.len == 0))
        url->path.len = 0;
    if (from->base.len > 0 && url->host.len == 0 && url->path.len > 0) {
        fsvg_url base = fsvg_url_parse(fsvg_str_head(from->base, FSVG_LONGEST_ADDRESS));
        url->host = base.host;
        if (!fsvg_str_starts(url->path, "/") && (fsvg_str_has(base.path, "/") || base.host.len > 0))
            FSVG_TRY(fsvg_arena_print(&r->passing, &url->path, "%.*s/%.*s",
                                      FSVG_SPREAD(fsvg_path_folder(base.path)),
                                      FSVG_SPREAD(url->path)));
    }
    if (fsvg_str_equal(url->host, r->base.host))
        url->host.len = 0;
    return fsvg_percent_decode(&r->passing, url->path, &url->path);
}

static fsvg_status count_vote(fsvg_resolver *r, fsvg_mount candidate)
{
    fsvg_arena *arena = &r->site->reader->scratch;
    fsvg_str key;
    uint32_t id, folder;
    FSVG_TRY(fsvg_arena_print(&r->passing, &key, "%.*s//%.*s", FSVG_SPREAD(candidate.folder),
                              FSVG_SPREAD(candidate.prefix)));
    FSVG_TRY(fsvg_intern_add(arena, &r->mount_keys, key, &id));
    if (id == r->mounts.len) {
        FSVG_TRY(fsvg_arena_copy(arena, candidate.prefix, &candidate.prefix));
        FSVG_TRY(FSVG_PUSH(arena, r->mounts, candidate));
    }
    size_t votes = ++r->mounts.items[id].votes;
    FSVG_TRY(fsvg_intern_add(arena, &r->folders, candidate.folder, &folder));
    if (folder == r->winners.len)
        return FSVG_PUSH(arena, r->winners, id);
    const fsvg_mount *winner = &r->mounts.items[r->winners.items[folder]];
    if (votes > winner->votes ||
        (votes == winner->votes && candidate.prefix.len < winner->prefix.len))
        r->winners.items[folder] = id;
    return FSVG_OK;
}

fsvg_status fsvg_resolver_vote(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text)
{
    fsvg_url url;
    FSVG_TRY(parse_address(r, from, text, &url));
    if (url.host.len > 0 || !fsvg_str_starts(url.path, "/") || r->site->reader->base_url)
        return FSVG_OK;
    fsvg_str folder = FSVG_STR("");
    do {
        for (fsvg_str rest = url.path; fsvg_path_descend(&rest);) {
            fsvg_str path = rest, prefix = fsvg_str_head(url.path, url.path.len - rest.len);
            fsvg_site_file *file;
            FSVG_TRY(find_listed(r, folder, &path, &file));
            if (file && file->role == FSVG_SITE_CODE)
                FSVG_TRY(count_vote(r, (fsvg_mount){folder, prefix, 0}));
        }
    } while (next_ancestor(from->address, &folder));
    return FSVG_OK;
}

/* The mount with the most votes among those that `path` fits, and that have its file if asked. */
static fsvg_status choose_mount(fsvg_resolver *r, fsvg_str from, fsvg_str path, bool needs_file,
                                fsvg_mount *best)
{
    *best = (fsvg_mount){FSVG_STR(""), r->base.path, 0};
    fsvg_str folder = FSVG_STR("");
    do {
        uint32_t id = fsvg_intern_find(&r->folders, folder);
        const fsvg_mount *m = id == FSVG_NONE ? NULL : &r->mounts.items[r->winners.items[id]];
        fsvg_site_file *file = NULL;
        if (!m || m->votes <= best->votes || !fsvg_str_starts(path, m->prefix.ptr))
            continue;
        if (needs_file)
            FSVG_TRY(find_file(r, folder, fsvg_str_skip(path, m->prefix.len), &file));
        if (file || !needs_file)
            *best = *m;
    } while (next_ancestor(from, &folder));
    return FSVG_OK;
}

/* For an address whose start is unknown: any end of it, under any folder above the referrer. */
static fsvg_status find_by_ending(fsvg_resolver *r, fsvg_str from, fsvg_str path,
                                  fsvg_site_file **file)
{
    do {
        fsvg_str folder = FSVG_STR("");
        do
            FSVG_TRY(find_file(r, folder, path, file));
        while (!*file && next_ancestor(from, &folder));
    } while (!*file && fsvg_site_is_hashed(r->site, path) && fsvg_path_descend(&path));
    return FSVG_OK;
}

fsvg_status fsvg_resolve(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text,
                         fsvg_target *to)
{
    fsvg_url url;
    fsvg_mount mount;
    FSVG_TRY(parse_address(r, from, text, &url));
    *to = (fsvg_target){.is_remote = url.host.len > 0};
    if (url.path.len == 0)
        return FSVG_OK;
    if (to->is_remote) {
        /* Only a hash proves that a file on another host is this build's. */
        if (fsvg_site_is_hashed(r->site, url.path))
            FSVG_TRY(find_by_ending(r, from->address, url.path, &to->file));
    } else if (fsvg_str_starts(url.path, "/")) {
        FSVG_TRY(choose_mount(r, from->address, url.path, true, &mount));
        if (fsvg_str_drop_prefix(&url.path, mount.prefix.ptr))
            FSVG_TRY(find_file(r, mount.folder, url.path, &to->file));
        /* Next.js serves its own files and the public ones under two prefixes. */
        while (!to->file && r->site->hashed_folder && fsvg_path_descend(&url.path))
            to->file = fsvg_site_file_at(r->site, url.path);
    } else {
        FSVG_TRY(find_file(r, fsvg_path_folder(from->address), url.path, &to->file));
    }
    to->is_missing = !to->file;
    return FSVG_OK;
}

fsvg_status fsvg_resolve_mention(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str url,
                                 fsvg_target *to)
{
    FSVG_TRY(fsvg_resolve(r, from, url, to));
    if (!to->is_missing || to->is_remote)
        return FSVG_OK;
    fsvg_str path;
    FSVG_TRY(fsvg_percent_decode(&r->passing, fsvg_url_parse(url).path, &path));
    FSVG_TRY(find_by_ending(r, from->address, path, &to->file));
    if (!to->file)
        to->file = fsvg_site_file_at(
            r->site, fsvg_lookup_get(&r->wasm, fsvg_str_split_last(path, '/').after));
    return FSVG_OK;
}

fsvg_status fsvg_canonical_address(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text,
                                   fsvg_str *canonical)
{
    fsvg_url url;
    fsvg_mount mount = {fsvg_path_folder(from->address), FSVG_STR(""), 0};
    FSVG_TRY(parse_address(r, from, text, &url));
    if (url.host.len == 0 && fsvg_str_starts(url.path, "/"))
        FSVG_TRY(choose_mount(r, from->address, url.path, false, &mount));
    fsvg_str path = url.path;
    if (url.path.len == 0 || url.host.len > 0 || !fsvg_str_drop_prefix(&path, mount.prefix.ptr))
        return fsvg_arena_print(&r->passing, canonical, "//%.*s%.*s", FSVG_SPREAD(url.host),
                                FSVG_SPREAD(url.path));
    FSVG_TRY(fsvg_path_join(&r->passing, mount.folder, path, &path));
    return fsvg_arena_print(&r->passing, canonical, "/%s%s", path.ptr,
                            path.len > 0 && fsvg_str_ends(url.path, "/") ? "/" : "");
}

fsvg_status fsvg_resolve_canonical(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str canonical,
                                   fsvg_target *to)
{
    if (fsvg_str_starts(canonical, "//"))
        return fsvg_resolve(r, from, canonical, to);
    *to = (fsvg_target){0};
    FSVG_TRY(find_file(r, FSVG_STR(""), canonical, &to->file));
    to->is_missing = !to->file;
    return FSVG_OK;
}

fsvg_status fsvg_resolver_init(fsvg_resolver *r, fsvg_site *site)
{
    fsvg_arena *arena = &site->reader->scratch;
    *r = (fsvg_resolver){.site = site, .base = fsvg_url_parse(fsvg_str_of(site->reader->base_url))};
    fsvg_str prefix;
    FSVG_TRY(fsvg_percent_decode(arena, r->base.path, &prefix));
    FSVG_TRY(fsvg_path_join(arena, FSVG_STR(""), prefix, &prefix));
    FSVG_TRY(fsvg_arena_print(arena, &r->base.path, "/%s%s", prefix.ptr, prefix.len ? "/" : ""));
    for (size_t i = 0; i < site->files.len; i++) {
        fsvg_str name = site->files.items[i].address;
        if (fsvg_module_kind_of(name) == FSVG_MODULE_WASM)
            FSVG_TRY(fsvg_lookup_add(arena, &r->wasm, fsvg_str_split_last(name, '/').after, name));
    }
    return FSVG_OK;
}
