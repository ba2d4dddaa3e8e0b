/* React Router in framework mode. A manifest among the browser's files has a tree of routes, and a
 * page loads the files of every route from the root down to its own. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/frameworks/prerendered.h"
#include "read/size/frameworks/public_files.h"
#include "read/size/web/url.h"

enum {
    DEEPEST_ROUTE = 100,
    LOOK_BACK = 48 /* bytes from `lazy(` to the name that it imports */
};

/* What a script may load while a page renders, beyond its imports. */
typedef struct extras {
    bool is_known;
    bool may_skip_styles; /* it may pick one of several, or only prefetch them */
    fsvg_ids styles, components;
} extras;

typedef struct router {
    fsvg_app *app;
    const fsvg_site_file *file;
    fsvg_literal routes;
    fsvg_intern ids;
    extras *extras; /* by module */
} router;

static bool is_manifest(fsvg_str address)
{
    fsvg_str name = fsvg_str_split_last(address, '/').after;
    return fsvg_str_starts(name, "manifest-") && fsvg_str_ends(name, ".js") &&
           name.len == strlen("manifest-01234567.js");
}

static bool has_app(fsvg_folder_entries entries)
{
    bool has_manifest = false, has_entry = false;
    for (size_t i = 0; i < entries.len; i++) {
        has_manifest |= is_manifest(entries.items[i].name);
        has_entry |= fsvg_str_has(entries.items[i].name, "/entry.client-");
    }
    return has_manifest && has_entry;
}

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    if (has_app(fsvg_entries_under(entries, FSVG_STR("client/"))))
        return (fsvg_app_layout){.client = "client/", .server = "server/"};
    bool is_client = has_app(fsvg_entries_under(entries, FSVG_STR("assets/")));
    return (fsvg_app_layout){.client = is_client ? "" : NULL};
}

static fsvg_status read_manifest(router *r, fsvg_literal *manifest)
{
    fsvg_app *app = r->app;
    fsvg_script script;
    for (size_t i = 0; i < app->site->files.len; i++) {
        const fsvg_site_file *file = &app->site->files.items[i];
        if (!is_manifest(file->address))
            continue;
        FSVG_TRY(fsvg_app_read(app, file->stored.name, app->arena, &script));
        if (!fsvg_str_starts(script.text, "window.__"))
            continue;
        if (r->file)
            return fsvg_app_unknown_shape(app, file->stored.name.ptr,
                                          "no second manifest; is it left from another build?");
        r->file = file;
        FSVG_TRY(fsvg_script_read_after(&script, "Manifest=", manifest));
    }
    r->routes = fsvg_literal_get(*manifest, "routes");
    if (!r->file || r->routes.kind != FSVG_LITERAL_OBJECT ||
        fsvg_literal_get(*manifest, "entry").kind != FSVG_LITERAL_OBJECT)
        return fsvg_app_unknown_shape(app, r->file ? r->file->stored.name.ptr : "manifest-*.js",
                                      "\"entry\" and \"routes\"");
    for (uint32_t i = 0, id; i < r->routes.count; i++) {
        FSVG_TRY(fsvg_intern_add(app->arena, &r->ids, r->routes.items[i].key, &id));
        if (id != i)
            return fsvg_app_unknown_shape(app, r->file->stored.name.ptr, "each route once");
    }
    return FSVG_OK;
}

static fsvg_status load_files(router *r, fsvg_literal node, fsvg_ids *list)
{
    static const char *const split[] = {"clientActionModule", "clientLoaderModule",
                                        "clientMiddlewareModule", "hydrateFallbackModule"};
    fsvg_str from = r->file->stored.name;
    fsvg_literal module = fsvg_literal_get(node, "module");
    if (module.kind != FSVG_LITERAL_STRING)
        return fsvg_app_unknown_shape(r->app, from.ptr, "a \"module\" for each route");
    FSVG_TRY(fsvg_app_load(r->app, FSVG_STR("a page"), module.text, list));
    for (size_t i = 0; i < FSVG_COUNT(split); i++)
        if (fsvg_literal_get(node, split[i]).kind == FSVG_LITERAL_STRING)
            FSVG_TRY(fsvg_app_load(r->app, FSVG_STR("a page"),
                                   fsvg_literal_get(node, split[i]).text, list));
    FSVG_TRY(
        fsvg_app_load_all(r->app, FSVG_STR("a page"), fsvg_literal_get(node, "imports"), list));
    return fsvg_app_load_all(r->app, FSVG_STR("a page"), fsvg_literal_get(node, "css"), list);
}

/* `links()` gives stylesheets by their address, and React.lazy loads what is rendered. */
static fsvg_status find_extras(fsvg_app *app, const fsvg_site_file *file, fsvg_arena *arena,
                               extras *found)
{
    fsvg_script script = {0};
    fsvg_map preloaded = {0};
    bool is_component = false;
    for (size_t i = 0; i < file->references.len; i++) {
        fsvg_reference to = file->references.items[i];
        if (to.kind == FSVG_REFERENCE_DYNAMIC) {
            if (!script.text.ptr)
                FSVG_TRY(fsvg_app_read(app, file->stored.name, arena, &script));
            fsvg_str before = fsvg_text_before(script.text, to.offset, LOOK_BACK);
            is_component = fsvg_str_has(before, "lazy(") || fsvg_str_has(before, "lazy)(");
        } else if (to.kind != FSVG_REFERENCE_PRELOAD) {
            continue;
        }
        FSVG_TRY(fsvg_map_set(arena, &preloaded, to.module, 0));
        if (is_component && to.module != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(app->arena, found->components, to.module));
    }
    for (size_t i = 0; i < file->references.len; i++) {
        fsvg_reference to = file->references.items[i];
        if (to.kind == FSVG_REFERENCE_MENTION && to.module != FSVG_NONE &&
            app->bundle->modules.items[to.module].kind == FSVG_MODULE_STYLE &&
            fsvg_map_get(&preloaded, to.module) == FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(app->arena, found->styles, to.module));
    }
    if (found->styles.len == 1 && !script.text.ptr)
        FSVG_TRY(fsvg_app_read(app, file->stored.name, arena, &script));
    found->may_skip_styles =
        found->styles.len > 1 || (found->styles.len == 1 && fsvg_str_has(script.text, "prefetch"));
    return FSVG_OK;
}

static fsvg_status add_extras(router *r, fsvg_route *route)
{
    fsvg_app *app = r->app;
    for (size_t next = 0;;) {
        FSVG_TRY(fsvg_app_complete(app, &route->modules));
        size_t count = route->modules.len;
        if (next == count)
            return FSVG_OK;
        for (; next < count; next++) {
            uint32_t id = route->modules.items[next];
            extras *found = &r->extras[id];
            fsvg_arena arena = {0};
            fsvg_status status = found->is_known || fsvg_app_file(app, id) == r->file
                                     ? FSVG_OK
                                     : find_extras(app, fsvg_app_file(app, id), &arena, found);
            fsvg_arena_free(&arena);
            FSVG_TRY(status);
            found->is_known = true;
            route->is_upper_bound |= found->components.len > 0 || found->may_skip_styles;
            FSVG_TRY(fsvg_app_append(app, &route->modules, found->styles));
            FSVG_TRY(fsvg_app_append(app, &route->modules, found->components));
        }
    }
}

/* The route, and then each above it. */
static fsvg_status find_chain(router *r, uint32_t id, fsvg_literal *chain, size_t *length)
{
    for (*length = 0; id < r->routes.count && *length < DEEPEST_ROUTE;) {
        chain[(*length)++] = r->routes.items[id];
        fsvg_literal parent = fsvg_literal_get(r->routes.items[id], "parentId");
        if (parent.kind == FSVG_LITERAL_ABSENT)
            return FSVG_OK;
        id = fsvg_intern_find(&r->ids, parent.text);
    }
    return fsvg_app_unknown_shape(r->app, r->file->stored.name.ptr, "each route below the root");
}

/* An index route takes the place of its parent, which has the same path. */
static fsvg_status add_route(router *r, uint32_t id, bool wants_index, fsvg_ids common)
{
    fsvg_app *app = r->app;
    fsvg_literal node = r->routes.items[id], chain[DEEPEST_ROUTE];
    bool is_index = fsvg_literal_is(fsvg_literal_get(node, "index"), "true");
    if (is_index != wants_index ||
        fsvg_literal_is(fsvg_literal_get(node, "hasDefaultExport"), "false") ||
        (!is_index && fsvg_literal_get(node, "path").kind != FSVG_LITERAL_STRING))
        return FSVG_OK;
    fsvg_ids own = {0};
    FSVG_TRY(load_files(r, node, &own));
    /* Before `hasDefaultExport`, a resource route is known by its empty module. */
    if (own.len > 0 && fsvg_app_file(app, own.items[0])->stored.size <= 1)
        return FSVG_OK;
    size_t length;
    fsvg_str name = FSVG_STR("");
    fsvg_route *route;
    FSVG_TRY(find_chain(r, id, chain, &length));
    for (size_t i = length; i-- > 0;) {
        fsvg_str path = fsvg_literal_get(chain[i], "path").text;
        FSVG_TRY(fsvg_path_join(app->arena, fsvg_str_starts(path, "/") ? FSVG_STR("") : name, path,
                                &name));
    }
    FSVG_TRY(fsvg_arena_print(app->arena, &name, "/%s", name.ptr));
    FSVG_TRY(fsvg_app_route(app, name, &route));
    if (route->modules.len > 0)
        return FSVG_OK;
    route->modules = own;
    FSVG_TRY(fsvg_app_append(app, &route->modules, common));
    for (size_t i = 1; i < length; i++)
        FSVG_TRY(load_files(r, chain[i], &route->modules));
    return add_extras(r, route);
}

/* A server sends the manifest piece by piece, unless it is told otherwise. */
static fsvg_status is_manifest_loaded(fsvg_app *app, bool *is_loaded)
{
    fsvg_script server;
    fsvg_literal discovery;
    FSVG_TRY(fsvg_app_read(app, FSVG_STR("server/index.js"), app->arena, &server));
    FSVG_TRY(fsvg_script_read_after(&server, " routeDiscovery = ", &discovery));
    *is_loaded = fsvg_str_is(fsvg_literal_get(discovery, "mode").text, "initial") ||
                 (!server.text.ptr && fsvg_site_file_at(app->site, FSVG_STR("index.html")));
    return FSVG_OK;
}

static fsvg_status read_routes(fsvg_app *app)
{
    router r = {.app = app};
    fsvg_literal manifest = {0};
    fsvg_ids common = {0};
    bool loads_manifest;
    FSVG_TRY(read_manifest(&r, &manifest));
    FSVG_TRY(FSVG_ALLOC(app->arena, r.extras, app->bundle->modules.len));
    FSVG_TRY(load_files(&r, fsvg_literal_get(manifest, "entry"), &common));
    FSVG_TRY(is_manifest_loaded(app, &loads_manifest));
    if (loads_manifest)
        FSVG_TRY(FSVG_PUSH(&app->bundle->arena, common, r.file->id));
    for (int wants_index = 1; wants_index >= 0; wants_index--)
        for (uint32_t i = 0; i < r.routes.count; i++)
            FSVG_TRY(add_route(&r, i, wants_index, common));
    size_t count = app->route_names.texts.len;
    fsvg_prerendered *pages;
    fsvg_str url = fsvg_url_parse(fsvg_literal_get(manifest, "url").text).path;
    FSVG_TRY(fsvg_match_prerendered(app, fsvg_str_skip(fsvg_path_folder(fsvg_path_folder(url)), 1),
                                    &pages));
    for (size_t i = 0; i < count; i++) {
        fsvg_route *route = &app->bundle->routes.items[app->first_route + i];
        FSVG_TRY(fsvg_prerendered_give(app, &pages[i], route));
        FSVG_TRY(fsvg_add_public_files(app, (fsvg_ids){0}, route));
    }
    return FSVG_OK;
}

const fsvg_framework fsvg_framework_react_router = {
    .name = "React Router",
    .maps_setting = "`build: { sourcemap: true }` in vite.config",
    .recognise = recognise,
    .read_routes = read_routes,
};
