/* Turns the references of a site's files into what each page and module loads, lazy entries and
 * assets. A module's imports hold for every page, but for those on which the pages' import maps
 * differ: these are followed page by page. */
#include "read/size/web/steps.h"

#include "read/size/web/import_maps.h"

typedef struct linker {
    fsvg_site *site;
    fsvg_bundle *bundle;
    fsvg_arena *arena;
    fsvg_resolver resolver;
    fsvg_import_maps maps;
    fsvg_ids *disputed;    /* by file: its imports that lead elsewhere on different pages */
    uint32_t *entry_of;    /* by file: 1 + the lazy entry that opens it, or 0 */
    uint32_t latest_entry; /* the same, for the last dynamic import */
    fsvg_ids file_of_module;
    fsvg_intern remote;
    fsvg_str likely_base; /* the start of a remote address whose rest is a path in the folder */
} linker;

static size_t index_of(const linker *l, const fsvg_site_file *file)
{
    return (size_t)(file - l->site->files.items);
}

static bool is_code(fsvg_target to)
{
    return to.file && to.file->role == FSVG_SITE_CODE;
}

static fsvg_status note_remote(linker *l, fsvg_str url)
{
    uint32_t id;
    if (fsvg_site_is_external(l->site, url))
        return FSVG_OK;
    fsvg_str path = fsvg_url_parse(url).path;
    while (l->likely_base.len == 0 && fsvg_path_descend(&path) && fsvg_str_has(path, "/"))
        if (fsvg_site_file_at(l->site, path))
            FSVG_TRY(
                fsvg_arena_copy(l->arena, fsvg_str_head(url, url.len - path.len), &l->likely_base));
    return fsvg_intern_add(l->arena, &l->remote, url, &id);
}

static fsvg_status report_missing(linker *l, const fsvg_site_file *from, fsvg_str url,
                                  fsvg_target to)
{
    if (!to.is_missing && !to.file)
        return FSVG_OK;
    FSVG_TRY(fsvg_url_without_secrets(&l->resolver.passing, url, &url));
    if (to.is_remote)
        return note_remote(l, url);
    const char *folder = l->site->folder.path;
    bool may_be_prefix = fsvg_str_starts(url, "/") && !l->site->reader->base_url;
    fsvg_str why = FSVG_STR("is not named as a script or stylesheet is, and is not counted");
    if (!to.file)
        FSVG_TRY(fsvg_arena_print(
            &l->resolver.passing, &why, "is not in %s; %s--external excuses a file from elsewhere",
            strcmp(folder, ".") == 0 ? "this folder" : folder,
            may_be_prefix ? "--base-url says where the folder is served, and " : ""));
    bool is_page = from->role == FSVG_SITE_PAGE;
    return fsvg_site_report_missing(
        l->site, is_page ? from->loads.name : fsvg_site_module(l->site, from)->name, url, why.ptr);
}

static fsvg_status link_asset(linker *l, fsvg_site_file *from, fsvg_site_file *file)
{
    fsvg_bundle *bundle = l->bundle;
    if (!file || file->role != FSVG_SITE_OTHER)
        return FSVG_OK;
    if (file->id == FSVG_NONE) {
        fsvg_asset asset = {.raw = (int64_t)file->stored.size};
        FSVG_TRY(fsvg_site_name_of(l->site, file, &asset.name));
        FSVG_TRY(fsvg_arena_copy(&bundle->arena, asset.name, &asset.name));
        file->id = (uint32_t)bundle->assets.len;
        FSVG_TRY(FSVG_PUSH(&bundle->arena, bundle->assets, asset));
    }
    fsvg_ids *list = from->role == FSVG_SITE_PAGE ? &from->loads.assets
                                                  : &fsvg_site_module(l->site, from)->assets;
    return FSVG_PUSH(&bundle->arena, *list, file->id);
}

/* The source that a chunk is named after, as `Cart-4f2a9c1e.js` is after `src/Cart.jsx`. Or else
 * its last, since bundlers put a file after all that it imports; but no package's file stands for a
 * chunk that has the app's own code too. */
static fsvg_str name_entry(const fsvg_module *module)
{
    fsvg_str base = fsvg_str_split_last(module->name, '/').after, last = {0};
    bool has_own = false;
    for (size_t i = module->sources.len; i-- > 0;) {
        fsvg_str source = module->sources.items[i].name;
        fsvg_str stem = fsvg_str_split_last(fsvg_str_split_last(source, '/').after, '.').before;
        if (stem.len > 0 && base.len > stem.len && fsvg_is_one_of(base.ptr[stem.len], "-.") &&
            fsvg_str_equal(fsvg_str_head(base, stem.len), stem) && !fsvg_str_is(stem, "chunk"))
            return source;
        if (fsvg_is_bracketed(source))
            continue;
        last = last.len > 0 ? last : source;
        has_own |= !fsvg_str_has(source, "node_modules/");
    }
    return last.len > 0 && !(has_own && fsvg_str_has(last, "node_modules/")) ? last : module->name;
}

static fsvg_status add_lazy_entry(linker *l, const fsvg_site_file *file)
{
    uint32_t *known = &l->entry_of[index_of(l, file)];
    if (*known == 0) {
        fsvg_lazy_entry *entry;
        fsvg_str name = name_entry(fsvg_site_module(l->site, file));
        FSVG_TRY(fsvg_bundle_add_lazy_entry(l->bundle, name, &entry));
        FSVG_TRY(FSVG_PUSH(&l->bundle->arena, entry->modules, file->id));
        *known = (uint32_t)l->bundle->lazy_entries.len;
    }
    l->latest_entry = *known;
    return FSVG_OK;
}

static fsvg_status add_edge(linker *l, fsvg_site_file *from, uint32_t module, bool at_start)
{
    fsvg_ids *list = at_start ? &from->loads.modules : &from->loads.lazy;
    if (from->role == FSVG_SITE_CODE) {
        fsvg_module *referrer = fsvg_site_module(l->site, from);
        list = at_start ? &referrer->loads : &referrer->loads_lazily;
    }
    return FSVG_PUSH(&l->bundle->arena, *list, module);
}

static fsvg_status link_target(linker *l, fsvg_site_file *from, fsvg_reference *reference,
                               fsvg_target to, fsvg_str address)
{
    fsvg_reference_kind kind = reference->kind;
    bool at_start = kind == FSVG_REFERENCE_LOAD || kind == FSVG_REFERENCE_IMPORT;
    if (!is_code(to))
        return at_start ? report_missing(l, from, address, to) : FSVG_OK;
    fsvg_module *module = fsvg_site_module(l->site, to.file);
    reference->module = to.file->id;
    /* A loader that all pages share names the chunks of them all. */
    if (kind == FSVG_REFERENCE_MENTION && from->is_loader &&
        (to.file->is_chunk || module->kind == FSVG_MODULE_STYLE)) {
        module->use = FSVG_USE_UNTRACED;
        return FSVG_OK;
    }
    if (kind == FSVG_REFERENCE_DYNAMIC)
        FSVG_TRY(add_lazy_entry(l, to.file));
    if (kind == FSVG_REFERENCE_PRELOAD && l->latest_entry > 0)
        FSVG_TRY(FSVG_PUSH(&l->bundle->arena,
                           l->bundle->lazy_entries.items[l->latest_entry - 1].modules,
                           to.file->id));
    at_start |= kind == FSVG_REFERENCE_NEEDED;
    at_start |= (kind == FSVG_REFERENCE_MENTION || kind == FSVG_REFERENCE_RESOLVE) &&
                module->kind == FSVG_MODULE_WASM;
    return add_edge(l, from, to.file->id, at_start);
}

/* A map under which the import leads to no file has no say, as its pages cannot load `from`. */
static fsvg_status link_import(linker *l, fsvg_site_file *from, uint32_t index)
{
    fsvg_reference *reference = &from->references.items[index];
    fsvg_import import;
    FSVG_TRY(fsvg_parse_import(&l->maps, from, reference->url, &import));
    uint32_t own = l->maps.of_file.items[index_of(l, from)], first = own == FSVG_NONE ? 0 : own;
    size_t count = import.is_mapped && own == FSVG_NONE ? l->maps.maps.len : 1;
    fsvg_target agreed = {0}, to;
    fsvg_str agreed_address = {0}, address;
    bool is_disputed = false;
    for (uint32_t map = first; map < first + count; map++) {
        FSVG_TRY(fsvg_resolve_import(&l->maps, map, import, &to, &address));
        is_disputed |= is_code(agreed) && (is_code(to) ? to.file != agreed.file : to.is_remote);
        is_disputed |= is_code(to) && agreed.is_remote && !agreed.file;
        if (!is_code(agreed) && (to.file || to.is_remote || (to.is_missing && !agreed.is_remote))) {
            agreed = to;
            agreed_address = address;
        }
    }
    if (is_disputed)
        return FSVG_PUSH(l->arena, l->disputed[index_of(l, from)], index);
    return link_target(l, from, reference, agreed, agreed_address);
}

static fsvg_status link_reference(linker *l, fsvg_site_file *from, uint32_t index)
{
    fsvg_reference *reference = &from->references.items[index];
    fsvg_target to;
    switch (reference->kind) {
    case FSVG_REFERENCE_PREFIX:
        return FSVG_OK;
    case FSVG_REFERENCE_DYNAMIC:
        l->latest_entry = 0;
        return link_import(l, from, index);
    case FSVG_REFERENCE_IMPORT:
    case FSVG_REFERENCE_RESOLVE:
        return link_import(l, from, index);
    case FSVG_REFERENCE_MENTION:
    case FSVG_REFERENCE_NEEDED:
    case FSVG_REFERENCE_PRELOAD:
        FSVG_TRY(fsvg_resolve_mention(&l->resolver, from, reference->url, &to));
        break;
    case FSVG_REFERENCE_ASSET:
        FSVG_TRY(fsvg_resolve(&l->resolver, from, reference->url, &to));
        return link_asset(l, from, to.file);
    default:
        FSVG_TRY(fsvg_resolve(&l->resolver, from, reference->url, &to));
    }
    return link_target(l, from, reference, to, reference->url);
}

typedef struct page_walk {
    fsvg_site_file *page;
    fsvg_map seen;
    fsvg_ids reached[2]; /* lazily, and at start */
} page_walk;

static fsvg_status reach(linker *l, page_walk *walk, fsvg_ids modules, bool at_start)
{
    for (size_t i = 0; i < modules.len; i++) {
        uint64_t key = fsvg_pair(at_start, modules.items[i]);
        if (fsvg_map_get(&walk->seen, key) != FSVG_NONE)
            continue;
        FSVG_TRY(fsvg_map_set(&l->resolver.passing, &walk->seen, key, 0));
        FSVG_TRY(FSVG_PUSH(&l->resolver.passing, walk->reached[at_start], modules.items[i]));
    }
    return FSVG_OK;
}

static fsvg_status follow_module(linker *l, page_walk *walk, uint32_t id, bool at_start)
{
    FSVG_TRY(reach(l, walk, l->bundle->modules.items[id].loads, at_start));
    FSVG_TRY(reach(l, walk, l->bundle->modules.items[id].loads_lazily, false));
    const fsvg_site_file *from = &l->site->files.items[l->file_of_module.items[id]];
    fsvg_ids disputed = l->disputed[index_of(l, from)];
    for (size_t i = 0; i < disputed.len; i++) {
        fsvg_reference reference = from->references.items[disputed.items[i]];
        bool is_needed = at_start && reference.kind == FSVG_REFERENCE_IMPORT;
        uint32_t map = l->maps.of_file.items[index_of(l, walk->page)];
        fsvg_import import;
        fsvg_target to;
        fsvg_str address;
        FSVG_TRY(fsvg_parse_import(&l->maps, from, reference.url, &import));
        FSVG_TRY(fsvg_resolve_import(&l->maps, map, import, &to, &address));
        if (is_code(to)) {
            FSVG_TRY(add_edge(l, walk->page, to.file->id, is_needed));
            FSVG_TRY(reach(l, walk, (fsvg_ids){&to.file->id, 1, 1}, is_needed));
        } else if (is_needed) {
            FSVG_TRY(report_missing(l, walk->page, address, to));
        }
    }
    return FSVG_OK;
}

/* Gives a page the files that its own map makes of the disputed imports that it reaches. */
static fsvg_status settle_disputes(linker *l, fsvg_site_file *page)
{
    page_walk walk = {.page = page};
    FSVG_TRY(reach(l, &walk, page->loads.modules, true));
    FSVG_TRY(reach(l, &walk, page->loads.lazy, false));
    for (int at_start = 1; at_start >= 0; at_start--)
        for (size_t i = 0; i < walk.reached[at_start].len; i++)
            FSVG_TRY(follow_module(l, &walk, walk.reached[at_start].items[i], at_start));
    return FSVG_OK;
}

static fsvg_status cast_votes(linker *l, const fsvg_site_file *file)
{
    for (size_t i = 0; i < file->references.len; i++) {
        fsvg_reference reference = file->references.items[i];
        if (reference.kind <= FSVG_REFERENCE_DYNAMIC)
            FSVG_TRY(fsvg_resolver_vote(&l->resolver, file, reference.url));
    }
    for (size_t i = 0; i < file->import_rules.len; i++)
        FSVG_TRY(fsvg_resolver_vote(&l->resolver, file, file->import_rules.items[i].address));
    return FSVG_OK;
}

static fsvg_status link_files(linker *l)
{
    fsvg_site_file *files = l->site->files.items;
    size_t count = l->site->files.len, disputes = 0;
    FSVG_TRY(FSVG_ALLOC(l->arena, l->disputed, count));
    FSVG_TRY(FSVG_ALLOC(l->arena, l->entry_of, count));
    FSVG_TRY(FSVG_EXTEND(l->arena, l->file_of_module, l->bundle->modules.len));
    for (uint32_t i = 0; i < count; i++, fsvg_arena_free(&l->resolver.passing)) {
        FSVG_TRY(cast_votes(l, &files[i]));
        if (files[i].role == FSVG_SITE_CODE)
            l->file_of_module.items[files[i].id] = i;
    }
    FSVG_TRY(fsvg_import_maps_init(&l->maps, &l->resolver));
    for (size_t i = 0; i < count; i++, fsvg_arena_free(&l->resolver.passing)) {
        l->latest_entry = 0;
        for (uint32_t j = 0; j < files[i].references.len; j++)
            FSVG_TRY(link_reference(l, &files[i], j));
        disputes += l->disputed[i].len;
    }
    for (size_t i = 0; disputes > 0 && i < count; i++, fsvg_arena_free(&l->resolver.passing))
        if (files[i].role == FSVG_SITE_PAGE)
            FSVG_TRY(settle_disputes(l, &files[i]));
    return FSVG_OK;
}

fsvg_status fsvg_site_link(fsvg_site *site)
{
    linker l = {.site = site, .bundle = site->reader->bundle, .arena = &site->reader->scratch};
    FSVG_TRY(fsvg_resolver_init(&l.resolver, site));
    fsvg_status status = link_files(&l);
    fsvg_arena_free(&l.resolver.passing);
    size_t remote = l.remote.texts.len;
    if (status != FSVG_OK || remote == 0)
        return status;
    fsvg_str hint = FSVG_STR("");
    if (l.likely_base.len > 0)
        FSVG_TRY(fsvg_arena_print(l.arena, &hint,
                                  "; if this folder is served there, give --base-url %s",
                                  l.likely_base.ptr));
    return fsvg_bundle_note(l.bundle, "%zu %s not counted%s %s%s", remote,
                            remote == 1 ? "file on another host is" : "files on other hosts are",
                            remote == 1 ? ":" : ", such as", l.remote.texts.items[0].ptr, hint.ptr);
}
