/* Follows the addresses in a site to its files. An address from the server's root fits the folder
 * through a mount, which every such address gets a vote on. */
#include "read/size/web/site.h"

#include "read/size/web/url.h"

enum {
    LONGEST_ADDRESS = 2048
};

/* Addresses that start with `prefix` are served from `folder`. */
typedef struct mount {
    fsvg_str folder, prefix;
    size_t votes;
} mount;

typedef struct linker {
    fsvg_site *site;
    fsvg_arena *arena;
    fsvg_url base; /* --base-url */
    fsvg_intern mount_keys;
    FSVG_VEC(mount) mounts;
    fsvg_intern folders;
    fsvg_ids winners;    /* the mount of each of those folders */
    fsvg_lookup wasm;    /* by base name */
    fsvg_intern missing; /* addresses already reported */
    fsvg_intern remote;
    fsvg_str likely_base; /* the start of a remote address whose rest is a path in the folder */
    bool is_voting;
    fsvg_arena passing; /* freed after each file */
} linker;

static fsvg_status find_file(linker *l, fsvg_str folder, fsvg_str path, uint32_t *file)
{
    FSVG_TRY(fsvg_path_join(&l->passing, folder, path, &path));
    *file = fsvg_intern_find(&l->site->names, path);
    if (*file == FSVG_NONE && fsvg_module_kind_of(path) != FSVG_MODULE_OTHER && !l->is_voting) {
        fsvg_folder_file linked;
        FSVG_TRY(fsvg_folder_find(&l->site->folder, path, &l->passing, &linked));
        *file = fsvg_intern_find(&l->site->names, linked.real_name);
    }
    if (*file != FSVG_NONE && l->site->files.items[*file].is_page)
        *file = FSVG_NONE;
    return FSVG_OK;
}

static fsvg_status vote(linker *l, mount candidate)
{
    fsvg_str key;
    uint32_t id, folder;
    FSVG_TRY(fsvg_arena_print(&l->passing, &key, "%.*s//%.*s", FSVG_SPREAD(candidate.folder),
                              FSVG_SPREAD(candidate.prefix)));
    FSVG_TRY(fsvg_intern_add(l->arena, &l->mount_keys, key, &id));
    if (id == l->mounts.len) {
        FSVG_TRY(fsvg_arena_copy(l->arena, candidate.prefix, &candidate.prefix));
        FSVG_TRY(FSVG_PUSH(l->arena, l->mounts, candidate));
    }
    size_t votes = ++l->mounts.items[id].votes;
    FSVG_TRY(fsvg_intern_add(l->arena, &l->folders, candidate.folder, &folder));
    if (folder == l->winners.len)
        return FSVG_PUSH(l->arena, l->winners, id);
    const mount *winner = &l->mounts.items[l->winners.items[folder]];
    if (votes > winner->votes ||
        (votes == winner->votes && candidate.prefix.len < winner->prefix.len))
        l->winners.items[folder] = id;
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

static fsvg_status cast_votes(linker *l, fsvg_str from, fsvg_str path)
{
    fsvg_str folder = FSVG_STR("");
    do {
        for (fsvg_str rest = path; fsvg_path_descend(&rest);) {
            uint32_t file;
            FSVG_TRY(find_file(l, folder, rest, &file));
            if (file != FSVG_NONE)
                FSVG_TRY(vote(l, (mount){folder, fsvg_str_head(path, path.len - rest.len), 0}));
        }
    } while (next_ancestor(from, &folder));
    return FSVG_OK;
}

static fsvg_status find_from_root(linker *l, fsvg_str from, fsvg_str path, uint32_t *file)
{
    if (l->site->reader->base_url)
        return fsvg_str_drop_prefix(&path, l->base.path.ptr)
                   ? find_file(l, FSVG_STR(""), path, file)
                   : FSVG_OK;
    if (l->is_voting)
        return cast_votes(l, from, path);
    fsvg_str folder = FSVG_STR("");
    size_t most_votes = 0;
    do {
        uint32_t id = fsvg_intern_find(&l->folders, folder), found;
        const mount *m = id == FSVG_NONE ? NULL : &l->mounts.items[l->winners.items[id]];
        if (!m || m->votes <= most_votes || !fsvg_str_starts(path, m->prefix.ptr))
            continue;
        FSVG_TRY(find_file(l, folder, fsvg_str_skip(path, m->prefix.len), &found));
        if (found != FSVG_NONE) {
            *file = found;
            most_votes = m->votes;
        }
    } while (next_ancestor(from, &folder));
    return most_votes > 0 ? FSVG_OK : find_file(l, FSVG_STR(""), path, file);
}

/* For an address whose start is unknown: any end of it, under any folder above the referrer. */
static fsvg_status find_by_ending(linker *l, fsvg_str from, fsvg_str path, uint32_t *file)
{
    do {
        fsvg_str folder = FSVG_STR("");
        do
            FSVG_TRY(find_file(l, folder, path, file));
        while (*file == FSVG_NONE && next_ancestor(from, &folder));
    } while (*file == FSVG_NONE && fsvg_hash_in_name(path).len > 0 && fsvg_path_descend(&path));
    return FSVG_OK;
}

/* Puts a relative address after the page's <base href>. */
static fsvg_status rebase(linker *l, fsvg_str href, fsvg_url *url)
{
    if (href.len == 0 || url->host.len > 0)
        return FSVG_OK;
    fsvg_url base = fsvg_url_parse(href);
    url->host = base.host;
    if (fsvg_str_starts(url->path, "/") || (!fsvg_str_has(base.path, "/") && base.host.len == 0))
        return FSVG_OK;
    return fsvg_arena_print(&l->passing, &url->path, "%.*s/%.*s",
                            FSVG_SPREAD(fsvg_path_folder(base.path)), FSVG_SPREAD(url->path));
}

/* Empty when the import map has nothing for a bare name such as "lit/html.js". */
static fsvg_status map_import(linker *l, fsvg_str name, fsvg_str *address)
{
    *address = fsvg_lookup_get(&l->site->import_map, name);
    for (fsvg_str start = fsvg_path_folder(name); address->len == 0 && start.len > 0;
         start = fsvg_path_folder(start)) {
        fsvg_str key = fsvg_str_head(name, start.len + 1);
        fsvg_str folder = fsvg_lookup_get(&l->site->import_map, key);
        if (folder.len > 0)
            return fsvg_arena_print(&l->passing, address, "%s%.*s", folder.ptr,
                                    FSVG_SPREAD(fsvg_str_skip(name, key.len)));
    }
    return FSVG_OK;
}

typedef struct target {
    uint32_t file;
    bool is_remote, is_missing;
} target;

static fsvg_status follow(linker *l, const fsvg_site_file *from, fsvg_reference reference,
                          target *to)
{
    *to = (target){.file = FSVG_NONE};
    fsvg_str folder = fsvg_path_folder(from->name), path;
    fsvg_url url = fsvg_url_parse(reference.url);
    bool is_import = reference.kind == FSVG_REFERENCE_IMPORT ||
                     reference.kind == FSVG_REFERENCE_DYNAMIC ||
                     reference.kind == FSVG_REFERENCE_RESOLVE;
    if (url.path.len > LONGEST_ADDRESS || (url.scheme.len > 0 && url.host.len == 0))
        return FSVG_OK;
    if (is_import && !fsvg_str_starts(url.path, ".") && !fsvg_str_starts(url.path, "/")) {
        FSVG_TRY(map_import(l, reference.url, &path));
        url = fsvg_url_parse(path);
        folder = FSVG_STR("");
    }
    if (url.path.len == 0)
        return FSVG_OK;
    FSVG_TRY(rebase(l, from->base, &url));
    FSVG_TRY(fsvg_percent_decode(&l->passing, url.path, &path));
    to->is_remote = url.host.len > 0 && !fsvg_str_equal(url.host, l->base.host);
    if (to->is_remote) {
        /* Only a hash proves that a file on another host is this build's. */
        if (!l->is_voting && fsvg_hash_in_name(path).len > 0)
            FSVG_TRY(find_by_ending(l, from->name, path, &to->file));
    } else if (fsvg_str_starts(path, "/")) {
        FSVG_TRY(find_from_root(l, from->name, path, &to->file));
    } else if (!l->is_voting) {
        FSVG_TRY(find_file(l, folder, path, &to->file));
    }
    to->is_missing = to->file == FSVG_NONE;
    return FSVG_OK;
}

/* A string may be joined to a public path, or be taken from the page's folder, at run time. */
static fsvg_status follow_mention(linker *l, const fsvg_site_file *from, fsvg_str url, target *to)
{
    fsvg_str path;
    FSVG_TRY(fsvg_percent_decode(&l->passing, fsvg_url_parse(url).path, &path));
    FSVG_TRY(find_by_ending(l, from->name, path, &to->file));
    if (to->file == FSVG_NONE) {
        fsvg_str name = fsvg_lookup_get(&l->wasm, fsvg_str_split_last(path, '/').after);
        to->file = fsvg_intern_find(&l->site->names, name);
    }
    return FSVG_OK;
}

static fsvg_status note_remote(linker *l, fsvg_str url)
{
    uint32_t id;
    fsvg_str path = fsvg_url_parse(url).path;
    while (l->likely_base.len == 0 && path.len <= LONGEST_ADDRESS && fsvg_path_descend(&path) &&
           fsvg_str_has(path, "/"))
        if (fsvg_intern_find(&l->site->names, path) != FSVG_NONE)
            l->likely_base = fsvg_str_head(url, (size_t)(path.ptr - url.ptr));
    return fsvg_intern_add(l->arena, &l->remote, url, &id);
}

static fsvg_status report_missing(linker *l, const fsvg_site_file *from, fsvg_str url, target to)
{
    uint32_t id;
    if (to.is_remote)
        return note_remote(l, url);
    const char *folder = l->site->folder.path;
    size_t known = l->missing.texts.len;
    FSVG_TRY(fsvg_intern_add(l->arena, &l->missing, url, &id));
    if (id < known)
        return FSVG_OK;
    bool may_be_prefix = fsvg_str_starts(url, "/") && !l->site->reader->base_url;
    return fsvg_bundle_note(l->site->reader->bundle, "%s loads %s, which is not in %s%s",
                            from->name.ptr, url.ptr,
                            strcmp(folder, ".") == 0 ? "this folder" : folder,
                            may_be_prefix ? "; --base-url says where the folder is served" : "");
}

static fsvg_status link_reference(linker *l, const fsvg_site_file *from, fsvg_reference reference)
{
    fsvg_bundle *bundle = l->site->reader->bundle;
    bool is_mention = reference.kind == FSVG_REFERENCE_MENTION;
    bool at_start =
        reference.kind == FSVG_REFERENCE_LOAD || reference.kind == FSVG_REFERENCE_IMPORT;
    if (reference.kind == FSVG_REFERENCE_PREFIX || (is_mention && l->is_voting))
        return FSVG_OK;
    target to;
    FSVG_TRY(follow(l, from, reference, &to));
    if (l->is_voting)
        return FSVG_OK;
    if (is_mention && to.is_missing && !to.is_remote)
        FSVG_TRY(follow_mention(l, from, reference.url, &to));
    if (to.file == FSVG_NONE)
        return at_start && to.is_missing ? report_missing(l, from, reference.url, to) : FSVG_OK;

    uint32_t module = l->site->files.items[to.file].id;
    fsvg_module_kind kind = bundle->modules.items[module].kind;
    /* A loader that all pages share names the chunks of them all. */
    if (is_mention && from->is_loader &&
        (l->site->files.items[to.file].is_chunk || kind == FSVG_MODULE_STYLE)) {
        bundle->modules.items[module].use = FSVG_USE_UNTRACED;
        return FSVG_OK;
    }
    at_start |=
        (is_mention || reference.kind == FSVG_REFERENCE_RESOLVE) && kind == FSVG_MODULE_WASM;
    fsvg_ids *list;
    if (from->is_page) {
        fsvg_route *route = &bundle->routes.items[from->id];
        list = at_start ? &route->modules : &route->lazy;
    } else {
        fsvg_module *referrer = fsvg_site_module(l->site, from);
        list = at_start ? &referrer->loads : &referrer->loads_lazily;
    }
    return FSVG_PUSH(&bundle->arena, *list, module);
}

static fsvg_status link_files(linker *l)
{
    for (size_t i = 0; i < l->site->files.len; i++) {
        const fsvg_site_file *file = &l->site->files.items[i];
        fsvg_status status = FSVG_OK;
        for (size_t j = 0; j < file->references.len && status == FSVG_OK; j++)
            status = link_reference(l, file, file->references.items[j]);
        fsvg_arena_free(&l->passing);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}

fsvg_status fsvg_site_link(fsvg_site *site)
{
    linker l = {.site = site, .arena = &site->reader->scratch, .is_voting = true};
    fsvg_str prefix;
    l.base = fsvg_url_parse(fsvg_str_of(site->reader->base_url));
    FSVG_TRY(fsvg_percent_decode(l.arena, l.base.path, &prefix));
    FSVG_TRY(fsvg_path_join(l.arena, FSVG_STR(""), prefix, &prefix));
    FSVG_TRY(fsvg_arena_print(l.arena, &l.base.path, "/%s%s", prefix.ptr, prefix.len ? "/" : ""));
    for (size_t i = 0; i < site->files.len; i++) {
        fsvg_str name = site->files.items[i].name;
        if (fsvg_module_kind_of(name) == FSVG_MODULE_WASM)
            FSVG_TRY(fsvg_lookup_add(l.arena, &l.wasm, fsvg_str_split_last(name, '/').after, name));
    }
    FSVG_TRY(link_files(&l));
    l.is_voting = false;
    FSVG_TRY(link_files(&l));
    size_t remote = l.remote.texts.len;
    if (remote == 0)
        return FSVG_OK;
    fsvg_str hint = FSVG_STR("");
    if (l.likely_base.len > 0)
        FSVG_TRY(fsvg_arena_print(l.arena, &hint,
                                  "; if this folder is served there, give --base-url %.*s",
                                  FSVG_SPREAD(l.likely_base)));
    return fsvg_bundle_note(site->reader->bundle, "%zu %s not counted%s %s%s", remote,
                            remote == 1 ? "file on another host is" : "files on other hosts are",
                            remote == 1 ? ":" : ", such as", l.remote.texts.items[0].ptr, hint.ptr);
}
