/* Our own JSON: a baseline, or what any build tool has written in that shape. Only the modules,
 * their sources and the routes' lists are taken as facts; every sum is worked out again. */
#include "read/size/bundlers/metadata.h"
#include "read/size/formats.h"

#define SCHEMA 1

/* A route, a lazy entry or an asset, before the names in its lists can be looked up. */
typedef struct named_item {
    fsvg_str name;
    fsvg_strs modules, lazy, routes;
    int64_t raw;
    bool is_upper_bound;
} named_item;

typedef FSVG_VEC(named_item) named_items;

typedef struct document {
    fsvg_size_reader *reader;
    fsvg_bundle *bundle;
    fsvg_json json;
    uint32_t first_module;
    fsvg_intern module_names; /* as written, from `first_module` on */
    named_items routes, entries, assets;
    bool has_entries;
    fsvg_intern route_names;
    FSVG_VEC(fsvg_strs) duplicates;
    FSVG_VEC(fsvg_strs) routes_of;         /* by module, for a document with no list of routes */
    int64_t loaded_count, reachable_count; /* what `total` and `all` say; 0 when they do not */
    bool has_no_unit;
} document;

static fsvg_status read_names(document *d, fsvg_strs *names)
{
    for (fsvg_json_array(&d->json); fsvg_json_next_item(&d->json);) {
        fsvg_str name;
        FSVG_TRY(fsvg_arena_copy(&d->reader->scratch, fsvg_json_string(&d->json), &name));
        FSVG_TRY(FSVG_PUSH(&d->reader->scratch, *names, name));
    }
    return d->json.status;
}

/* False when the key is not a metric. */
static bool read_size(fsvg_json *json, fsvg_sizes *size, bool has[FSVG_SIZE_METRICS])
{
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++) {
        if (!fsvg_json_key_is(json, fsvg_size_metric_name(metric)))
            continue;
        if (!fsvg_json_null(json)) {
            size->in[metric] = fsvg_json_bytes(json);
            has[metric] = true;
        }
        return true;
    }
    return false;
}

static fsvg_status read_chain(document *d, const fsvg_importer **end)
{
    for (fsvg_json_array(&d->json); fsvg_json_next_item(&d->json);) {
        fsvg_importer *link;
        FSVG_TRY(FSVG_ALLOC(&d->bundle->arena, link, 1));
        FSVG_TRY(fsvg_arena_copy(&d->bundle->arena, fsvg_json_string(&d->json), &link->name));
        *end = link;
        end = &link->next;
    }
    return d->json.status;
}

static fsvg_status read_provenance(document *d, fsvg_source *source)
{
    fsvg_json *json = &d->json;
    if (!source->provenance)
        FSVG_TRY(FSVG_ALLOC(&d->bundle->arena, source->provenance, 1));
    source->provenance->node = FSVG_NONE;
    if (fsvg_json_key_is(json, "imported_by"))
        return read_chain(d, &source->provenance->importer);
    if (fsvg_json_key_is(json, "imported_for"))
        return fsvg_arena_copy(&d->bundle->arena, fsvg_json_string(json),
                               &source->provenance->route);
    source->provenance->is_by_chunks = fsvg_json_bool(json);
    return json->status;
}

static fsvg_status read_source_field(document *d, fsvg_source *source, bool has[FSVG_SIZE_METRICS])
{
    fsvg_json *json = &d->json;
    if (fsvg_json_key_is(json, "name"))
        return fsvg_arena_copy(&d->bundle->arena, fsvg_json_string(json), &source->name);
    if (fsvg_json_key_is(json, "imported_by") || fsvg_json_key_is(json, "imported_for") ||
        fsvg_json_key_is(json, "chunks_only"))
        return read_provenance(d, source);
    if (fsvg_json_key_is(json, "package") && !fsvg_json_null(json))
        return fsvg_intern_add(&d->bundle->arena, &d->bundle->package_names, fsvg_json_string(json),
                               &source->package);
    if (fsvg_json_key_is(json, "file") && fsvg_json_peek(json) != FSVG_JSON_STRING)
        source->is_file = !fsvg_json_null(json) && fsvg_json_bool(json);
    else if (fsvg_json_key_is(json, "saved_if_removed") && !fsvg_json_null(json))
        source->saved_if_removed = fsvg_json_bytes(json);
    else
        read_size(json, &source->size, has);
    return FSVG_OK;
}

/* `open` is the source whose keys are being read; between its siblings, it is their parent. */
static fsvg_status read_sources(document *d, fsvg_module *module, bool has[FSVG_SIZE_METRICS])
{
    fsvg_json *json = &d->json;
    uint32_t open = FSVG_NONE;
    bool is_in_list = true;
    fsvg_json_array(json);
    while (json->status == FSVG_OK && (is_in_list || open != FSVG_NONE)) {
        if (is_in_list) {
            is_in_list = false;
            if (!fsvg_json_next_item(json))
                continue;
            FSVG_TRY(fsvg_module_add_source(&d->bundle->arena, module, (fsvg_str){0}, open));
            open = (uint32_t)module->sources.len - 1;
            fsvg_json_object(json);
        } else if (!fsvg_json_next_key(json)) {
            if (!module->sources.items[open].name.ptr)
                return fsvg_json_fail(json, "a source has no \"name\"");
            open = module->sources.items[open].parent;
            is_in_list = true;
        } else if (fsvg_json_key_is(json, "children")) {
            fsvg_json_array(json);
            is_in_list = true;
        } else {
            FSVG_TRY(read_source_field(d, &module->sources.items[open], has));
        }
    }
    return json->status;
}

/* What is left of a size once its parts are taken out. */
typedef struct remainder {
    fsvg_sizes size;
    bool has_parts;
} remainder;

/* Gives what sources leave of their parent to a bracketed row. */
static fsvg_status fill_gaps(document *d, fsvg_module *module, fsvg_sizes stated, fsvg_arena *arena)
{
    size_t count = module->sources.len;
    remainder *left; /* by source, and then the module's */
    FSVG_TRY(FSVG_ALLOC(arena, left, count + 1));
    left[count] = (remainder){stated, true};
    for (size_t i = 0; i < count; i++) {
        const fsvg_source *source = &module->sources.items[i];
        remainder *parent = &left[source->parent == FSVG_NONE ? count : source->parent];
        left[i].size = source->size;
        parent->has_parts = true;
        fsvg_sizes_subtract(&parent->size, &source->size);
        for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
            if (parent->size.in[metric] < 0)
                return fsvg_json_fail(&d->json,
                                      "with \"%.*s\", sources add up to more \"%s\" bytes than "
                                      "what holds them",
                                      FSVG_EXCERPT(source->name), fsvg_size_metric_name(metric));
    }
    for (size_t i = 0; i <= count; i++) {
        if (!left[i].has_parts || fsvg_is_empty(&left[i].size))
            continue;
        FSVG_TRY(fsvg_module_add_source(&d->bundle->arena, module, FSVG_STR(FSVG_UNMAPPED),
                                        i == count ? FSVG_NONE : (uint32_t)i));
        module->sources.items[module->sources.len - 1].size = left[i].size;
    }
    return fsvg_module_add_up(module);
}

static fsvg_status settle_sizes(document *d, fsvg_module *module,
                                const bool sources_have[FSVG_SIZE_METRICS])
{
    fsvg_sizes stated = module->size, divided = stated;
    bool is_shared[FSVG_SIZE_METRICS] = {false};
    for (int metric = FSVG_SIZE_GZIP; metric < FSVG_SIZE_METRICS; metric++) {
        is_shared[metric] = module->has[metric] && !sources_have[metric] && module->sources.len > 0;
        divided.in[metric] = is_shared[metric] ? 0 : stated.in[metric];
    }
    fsvg_arena arena = {0};
    fsvg_status status = fill_gaps(d, module, divided, &arena);
    fsvg_arena_free(&arena);
    for (int metric = 0; metric < FSVG_SIZE_METRICS && status == FSVG_OK; metric++)
        if (is_shared[metric])
            status = fsvg_module_share_out(module, metric, stated.in[metric], FSVG_SIZE_RAW);
    return status;
}

static fsvg_status read_sections(document *d, fsvg_module *module)
{
    fsvg_json *json = &d->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        fsvg_str name = FSVG_STR("");
        int64_t size = 0;
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "name"))
                FSVG_TRY(fsvg_arena_copy(&d->reader->scratch, fsvg_json_string(json), &name));
            else if (fsvg_json_key_is(json, "size"))
                size = fsvg_json_bytes(json);
        }
        FSVG_TRY(fsvg_module_add_section(&d->bundle->arena, module, name, (uint64_t)size));
    }
    return json->status;
}

static fsvg_division division_named(fsvg_str name)
{
    for (fsvg_division division = 0; fsvg_division_names[division]; division++)
        if (fsvg_str_is(name, fsvg_division_names[division]))
            return division;
    return FSVG_BY_PATH;
}

static fsvg_status read_module(document *d, fsvg_module_use use)
{
    fsvg_json *json = &d->json;
    fsvg_arena *scratch = &d->reader->scratch;
    fsvg_module read = {.use = use}, *module;
    fsvg_strs routes = {0};
    bool sources_have[FSVG_SIZE_METRICS] = {false};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_arena_copy(scratch, fsvg_json_string(json), &read.name));
        else if (fsvg_json_key_is(json, "sources"))
            FSVG_TRY(read_sources(d, &read, sources_have));
        else if (fsvg_json_key_is(json, "routes") && d->routes.len == 0)
            FSVG_TRY(read_names(d, &routes));
        else if (fsvg_json_key_is(json, "sections"))
            FSVG_TRY(read_sections(d, &read));
        else if (fsvg_json_key_is(json, "by"))
            read.division = division_named(fsvg_json_string(json));
        else if (fsvg_json_key_is(json, "stripped"))
            read.is_stripped = fsvg_json_bool(json);
        else if (fsvg_json_key_is(json, "untraced"))
            read.use = fsvg_json_bool(json) ? FSVG_USE_UNTRACED : use;
        else if (fsvg_json_key_is(json, "many_routes"))
            read.is_widely_lazy = fsvg_json_bool(json);
        else
            read_size(json, &read.size, read.has);
    }
    if (!read.name.ptr || !read.has[FSVG_SIZE_RAW] || json->status != FSVG_OK)
        return fsvg_json_fail(json, "a module needs a \"name\" and a \"raw\" size");
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(scratch, &d->module_names, read.name, &id));
    if (id < d->routes_of.len)
        return fsvg_json_fail(json, "two modules are named \"%.*s\"", FSVG_EXCERPT(read.name));
    FSVG_TRY(FSVG_PUSH(scratch, d->routes_of, routes));
    FSVG_TRY(fsvg_bundle_add_module(d->bundle, read.name, &module));
    read.name = module->name;
    read.kind = module->kind;
    *module = read;
    return settle_sizes(d, module, sources_have);
}

static fsvg_status read_item(document *d, const char *what, named_items *list)
{
    fsvg_json *json = &d->json;
    named_item item = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_arena_copy(&d->reader->scratch, fsvg_json_string(json), &item.name));
        else if (fsvg_json_key_is(json, "modules"))
            FSVG_TRY(read_names(d, &item.modules));
        else if (fsvg_json_key_is(json, "lazy"))
            FSVG_TRY(read_names(d, &item.lazy));
        else if (fsvg_json_key_is(json, "upper_bound"))
            item.is_upper_bound = fsvg_json_bool(json);
        else if (list == &d->assets && fsvg_json_key_is(json, "routes"))
            FSVG_TRY(read_names(d, &item.routes));
        else if (list == &d->assets && fsvg_json_key_is(json, "raw"))
            item.raw = fsvg_json_bytes(json);
    }
    if (!item.name.ptr)
        return fsvg_json_fail(json, "%s has no \"name\"", what);
    return FSVG_PUSH(&d->reader->scratch, *list, item);
}

static fsvg_status read_route(document *d)
{
    return read_item(d, "a route", &d->routes);
}

static fsvg_status read_entry(document *d)
{
    return read_item(d, "a lazy entry", &d->entries);
}

static fsvg_status read_asset(document *d)
{
    return read_item(d, "an asset", &d->assets);
}

static fsvg_status read_missing(document *d)
{
    fsvg_json *json = &d->json;
    fsvg_missing_file file = {FSVG_STR(""), FSVG_STR("")};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "address"))
            FSVG_TRY(fsvg_arena_copy(&d->bundle->arena, fsvg_json_string(json), &file.address));
        else if (fsvg_json_key_is(json, "from"))
            FSVG_TRY(fsvg_arena_copy(&d->bundle->arena, fsvg_json_string(json), &file.from));
    }
    return FSVG_PUSH(&d->bundle->arena, d->bundle->missing, file);
}

static void read_left_out(fsvg_json *json, fsvg_left_out *left_out)
{
    left_out->is_known = true;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "raw"))
            left_out->raw = fsvg_json_bytes(json);
        else if (fsvg_json_key_is(json, "files"))
            left_out->files = fsvg_json_bytes(json);
        else if (fsvg_json_key_is(json, "server_raw"))
            left_out->server_raw = fsvg_json_bytes(json);
    }
}

static void read_module_count(fsvg_json *json, int64_t *count)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);)
        if (fsvg_json_key_is(json, "modules"))
            *count = fsvg_json_int(json);
}

static fsvg_status read_duplicate(document *d)
{
    fsvg_strs names = {0};
    for (fsvg_json_object(&d->json); fsvg_json_next_key(&d->json);)
        if (fsvg_json_key_is(&d->json, "names"))
            FSVG_TRY(read_names(d, &names));
    return FSVG_PUSH(&d->reader->scratch, d->duplicates, names);
}

static fsvg_status read_copy(document *d)
{
    fsvg_json *json = &d->json;
    fsvg_str path = {0}, version = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "path"))
            FSVG_TRY(fsvg_arena_copy(&d->reader->scratch, fsvg_json_string(json), &path));
        else if (fsvg_json_key_is(json, "version"))
            FSVG_TRY(fsvg_arena_copy(&d->reader->scratch, fsvg_json_string(json), &version));
    }
    return fsvg_lookup_add(&d->bundle->arena, &d->bundle->versions, path, version);
}

static fsvg_status read_package(document *d)
{
    for (fsvg_json_object(&d->json); fsvg_json_next_key(&d->json);)
        if (fsvg_json_key_is(&d->json, "copies"))
            for (fsvg_json_array(&d->json); fsvg_json_next_item(&d->json);)
                FSVG_TRY(read_copy(d));
    return d->json.status;
}

static fsvg_status read_loaded(document *d)
{
    return read_module(d, FSVG_USE_LOADED);
}

static fsvg_status read_lazy(document *d)
{
    return read_module(d, FSVG_USE_LAZY);
}

static fsvg_status read_unused(document *d)
{
    return read_module(d, FSVG_USE_UNUSED);
}

static fsvg_status read_field(document *d)
{
    static const struct {
        const char *key;
        fsvg_status (*read_item)(document *d);
    } lists[] = {
        {"modules", read_loaded}, {"lazy", read_lazy},          {"unused", read_unused},
        {"routes", read_route},   {"packages", read_package},   {"duplicates", read_duplicate},
        {"assets", read_asset},   {"lazy_entries", read_entry}, {"missing", read_missing},
    };
    fsvg_json *json = &d->json;
    d->has_entries |= fsvg_json_key_is(json, "lazy_entries");
    for (size_t i = 0; i < FSVG_COUNT(lists); i++) {
        if (!fsvg_json_key_is(json, lists[i].key))
            continue;
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(lists[i].read_item(d));
        return json->status;
    }
    if (fsvg_json_key_is(json, "schema")) {
        int64_t schema = fsvg_json_int(json);
        if (schema > SCHEMA)
            return fsvg_json_fail(json,
                                  "this has schema %lld, and only %d can be read; use a newer "
                                  "flamesvg",
                                  (long long)schema, SCHEMA);
    } else if (fsvg_json_key_is(json, "kind")) {
        fsvg_str kind = fsvg_json_string(json);
        if (!fsvg_str_is(kind, "size"))
            return fsvg_json_fail(json, "expected the kind \"size\", found \"%.*s\"",
                                  FSVG_EXCERPT(kind));
    } else if (fsvg_json_key_is(json, "unit")) {
        d->has_no_unit = !fsvg_str_is(fsvg_json_string(json), "bytes");
    } else if (fsvg_json_key_is(json, "total")) {
        read_module_count(json, &d->loaded_count);
    } else if (fsvg_json_key_is(json, "all")) {
        read_module_count(json, &d->reachable_count);
    } else if (fsvg_json_key_is(json, "left_out")) {
        read_left_out(json, &d->bundle->left_out);
    }
    return json->status;
}

static fsvg_status find_modules(document *d, fsvg_strs names, fsvg_ids *modules)
{
    for (size_t i = 0; i < names.len; i++) {
        uint32_t id = fsvg_intern_find(&d->module_names, names.items[i]);
        if (id == FSVG_NONE)
            return fsvg_fail(d->reader->err, FSVG_ERR_SYNTAX,
                             "%s: the module %s is named but not listed; was this cut by --top?",
                             fsvg_input_name(d->reader->in), names.items[i].ptr);
        FSVG_TRY(FSVG_PUSH(&d->bundle->arena, *modules, d->first_module + id));
    }
    return FSVG_OK;
}

static fsvg_status find_route(document *d, fsvg_str name, fsvg_route **route)
{
    size_t known = d->route_names.texts.len;
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&d->reader->scratch, &d->route_names, name, &id));
    if (id == known)
        return fsvg_bundle_add_route(d->bundle, name, route);
    *route = &d->bundle->routes.items[d->bundle->routes.len - known + id];
    return FSVG_OK;
}

/* Either side may say which route loads which module. */
static fsvg_status add_routes(document *d)
{
    fsvg_route *route;
    for (size_t i = 0; i < d->routes.len; i++) {
        FSVG_TRY(find_route(d, d->routes.items[i].name, &route));
        FSVG_TRY(find_modules(d, d->routes.items[i].modules, &route->modules));
        FSVG_TRY(find_modules(d, d->routes.items[i].lazy, &route->lazy));
        route->is_upper_bound = d->routes.items[i].is_upper_bound;
    }
    for (uint32_t i = 0; i < d->routes_of.len; i++) {
        uint32_t module = d->first_module + i;
        for (size_t j = 0; j < d->routes_of.items[i].len; j++) {
            FSVG_TRY(find_route(d, d->routes_of.items[i].items[j], &route));
            bool at_start = d->bundle->modules.items[module].use == FSVG_USE_LOADED;
            fsvg_ids *list = at_start ? &route->modules : &route->lazy;
            FSVG_TRY(FSVG_PUSH(&d->bundle->arena, *list, module));
        }
    }
    return FSVG_OK;
}

static fsvg_status add_entries_and_assets(document *d)
{
    fsvg_bundle *bundle = d->bundle;
    bundle->lacks_lazy_entries = !d->has_entries;
    for (size_t i = 0; i < d->entries.len; i++) {
        fsvg_lazy_entry *entry;
        FSVG_TRY(fsvg_bundle_add_lazy_entry(bundle, d->entries.items[i].name, &entry));
        FSVG_TRY(find_modules(d, d->entries.items[i].modules, &entry->modules));
    }
    for (size_t i = 0; i < d->assets.len; i++) {
        const named_item *read = &d->assets.items[i];
        fsvg_asset asset = {.raw = read->raw};
        for (size_t j = 0; j < read->routes.len; j++) {
            fsvg_route *route;
            FSVG_TRY(find_route(d, read->routes.items[j], &route));
            FSVG_TRY(FSVG_PUSH(&bundle->arena, route->assets, (uint32_t)bundle->assets.len));
        }
        FSVG_TRY(fsvg_arena_copy(&bundle->arena, read->name, &asset.name));
        FSVG_TRY(FSVG_PUSH(&bundle->arena, bundle->assets, asset));
    }
    return FSVG_OK;
}

static fsvg_status check_count(const document *d, int64_t listed, int64_t stated)
{
    if (listed >= stated)
        return FSVG_OK;
    return fsvg_fail(d->reader->err, FSVG_ERR_SYNTAX,
                     "%s lists %lld of its %lld modules; write it again without --top",
                     fsvg_input_name(d->reader->in), (long long)listed, (long long)stated);
}

static fsvg_status read_json(fsvg_size_reader *reader)
{
    fsvg_bundle *bundle = reader->bundle;
    document d = {.reader = reader,
                  .bundle = bundle,
                  .json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err),
                  .first_module = (uint32_t)bundle->modules.len};
    for (fsvg_json_object(&d.json); fsvg_json_next_key(&d.json);)
        FSVG_TRY(read_field(&d));
    FSVG_TRY(fsvg_json_finish(&d.json));
    int64_t loaded = 0, reachable = 0;
    for (size_t i = d.first_module; i < bundle->modules.len; i++) {
        loaded += bundle->modules.items[i].use == FSVG_USE_LOADED;
        reachable += bundle->modules.items[i].use != FSVG_USE_UNUSED;
        bundle->modules.items[i].has_no_unit = d.has_no_unit;
    }
    FSVG_TRY(check_count(&d, loaded, d.loaded_count));
    FSVG_TRY(check_count(&d, reachable, d.reachable_count));
    for (size_t i = 0; i < d.duplicates.len; i++) {
        fsvg_ids twins = {0};
        FSVG_TRY(find_modules(&d, d.duplicates.items[i], &twins));
        for (size_t j = 0; j < twins.len; j++)
            bundle->modules.items[twins.items[j]].digest =
                bundle->modules.items[twins.items[0]].name;
    }
    FSVG_TRY(add_routes(&d));
    return add_entries_and_assets(&d);
}

static bool sniff_json(const char *path, fsvg_str head)
{
    static const char *const keys[] = {"schema", "kind"};
    (void)path;
    return fsvg_json_head_keys(head, keys, FSVG_COUNT(keys)) == 3 ||
           fsvg_json_head_find(head, "modules.0.raw", NULL) == FSVG_JSON_NUMBER ||
           fsvg_json_head_find(head, "total.raw", NULL) == FSVG_JSON_NUMBER;
}

const fsvg_size_format fsvg_size_format_json = {
    .name = "json",
    .summary = "what flamesvg size --format json writes",
    .sniff = sniff_json,
    .read = read_json,
};
