/* Next.js: the app and pages routers, under Turbopack or webpack. A route that was prerendered
 * loads what its pages do. One that the server renders on demand loads what the manifests list for
 * it, and may load any of its next/dynamic components. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/frameworks/next_parts.h"
#include "read/size/frameworks/prerendered.h"
#include "read/size/frameworks/public_files.h"
#include "read/size/web/url.h"

#include <cJSON.h>

typedef struct route_facts {
    bool is_app, is_on_demand;
    fsvg_str server_path; /* of its code, without the extension */
    fsvg_prerendered pages;
    fsvg_ids components; /* under Turbopack, in `imports` */
} route_facts;

typedef struct next_reader {
    fsvg_next next;
    fsvg_app *app;
    const cJSON *build;
    FSVG_VEC(route_facts) facts; /* by route */
    /* What any route may load, in the pages router and in the app router: polyfills, error pages
     * and interceptions. */
    fsvg_ids later[2];
    fsvg_ids import_walks; /* by import: 1 + the last route that took it */
} next_reader;

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    bool is_build = fsvg_entries_have(entries, "build-manifest.json") &&
                    fsvg_entries_have(entries, "static/") && fsvg_entries_have(entries, "server/");
    if (!is_build && !fsvg_entries_have(entries, "dev/build-manifest.json"))
        return (fsvg_app_layout){0};
    return (fsvg_app_layout){.client = "static/",
                             .prefix = "static/",
                             .pages = {"server/app/", "server/pages/"},
                             .server = "server/",
                             .public_beside = "../public"};
}

static const cJSON *get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const cJSON *first_of(const cJSON *list)
{
    return list ? list->child : NULL;
}

static fsvg_status add_route(next_reader *r, const char *name, const char *folder, const char *page,
                             fsvg_route **route)
{
    fsvg_app *app = r->app;
    FSVG_TRY(fsvg_app_route(app, fsvg_str_of(name), route));
    FSVG_TRY(FSVG_EXTEND(app->arena, r->facts, app->route_names.texts.len));
    route_facts *facts = &r->facts.items[fsvg_intern_find(&app->route_names, fsvg_str_of(name))];
    facts->is_app = strcmp(folder, "app") == 0;
    FSVG_TRY(fsvg_arena_print(app->arena, &facts->server_path, "server/%s%s", folder,
                              strcmp(page, "/") == 0 ? "/index" : page));
    return fsvg_next_read_components(&r->next, facts->server_path, &facts->components);
}

static fsvg_status add_app_routes(next_reader *r)
{
    const fsvg_str name = FSVG_STR("app-path-routes-manifest.json");
    const cJSON *paths, *main_files = get(r->build, "rootMainFiles");
    FSVG_TRY(fsvg_next_read_json(&r->next, name, fsvg_entries_have(r->app->entries, "server/app/"),
                                 &paths));
    for (const cJSON *row = first_of(paths); row; row = row->next) {
        fsvg_str page = fsvg_str_of(row->string);
        fsvg_route *route;
        if (!cJSON_IsString(row))
            return fsvg_app_unknown_shape(r->app, name.ptr, "a route for each page");
        if (!fsvg_str_ends(page, "/page"))
            continue;
        if (!first_of(main_files))
            return fsvg_app_unknown_shape(r->app, "build-manifest.json", "\"rootMainFiles\"");
        if (fsvg_str_is(page, "/_not-found/page") || fsvg_str_is(page, "/_global-error/page") ||
            fsvg_str_has(page, "/(.")) {
            FSVG_TRY(fsvg_next_load_page(&r->next, page, page, &r->later[1]));
            continue;
        }
        FSVG_TRY(add_route(r, row->valuestring, "app", row->string, &route));
        FSVG_TRY(fsvg_next_load_all(&r->next, route->name, main_files, &route->modules));
        FSVG_TRY(fsvg_next_load_page(&r->next, route->name, page, &route->modules));
    }
    return FSVG_OK;
}

static fsvg_status add_pages_routes(next_reader *r)
{
    const cJSON *pages = get(r->build, "pages"), *common = get(pages, "/_app");
    if (!cJSON_IsObject(pages))
        return fsvg_app_unknown_shape(r->app, "build-manifest.json", "\"pages\"");
    for (const cJSON *row = pages->child; row; row = row->next) {
        fsvg_route *route;
        if (!cJSON_IsArray(row))
            return fsvg_app_unknown_shape(r->app, "build-manifest.json", "files for each page");
        if (strcmp(row->string, "/_error") == 0)
            FSVG_TRY(fsvg_next_load_all(&r->next, FSVG_STR("/_error"), row, &r->later[0]));
        if (row == common || strcmp(row->string, "/_error") == 0)
            continue;
        FSVG_TRY(add_route(r, row->string, "pages", row->string, &route));
        FSVG_TRY(fsvg_next_load_all(&r->next, route->name, row, &route->modules));
        FSVG_TRY(fsvg_next_load_all(&r->next, route->name, common, &route->modules));
        FSVG_TRY(fsvg_next_load_all(&r->next, route->name, get(r->build, "lowPriorityFiles"),
                                    &route->modules));
    }
    return FSVG_OK;
}

static route_facts *facts_of(next_reader *r, const char *route)
{
    uint32_t id = fsvg_intern_find(&r->app->route_names, fsvg_str_of(route));
    return id < r->facts.len ? &r->facts.items[id] : NULL;
}

static fsvg_status add_page(next_reader *r, route_facts *facts, const char *path)
{
    fsvg_str address;
    FSVG_TRY(fsvg_arena_print(r->app->arena, &address, "%s.html",
                              strlen(path) <= 1 ? "index" : path + 1));
    const fsvg_site_file *page = fsvg_site_file_at(r->app->site, address);
    if (!facts || !page || page->role != FSVG_SITE_PAGE)
        return FSVG_OK;
    return fsvg_prerendered_add(r->app, &facts->pages, page);
}

/* Only the pages that the manifests list: a running server leaves more. */
static fsvg_status add_prerendered(next_reader *r)
{
    const cJSON *manifest, *pages;
    FSVG_TRY(fsvg_next_read_json(&r->next, FSVG_STR("prerender-manifest.json"), false, &manifest));
    for (const cJSON *row = first_of(get(manifest, "routes")); row && row->string;
         row = row->next) {
        const char *source = cJSON_GetStringValue(get(row, "srcRoute"));
        route_facts *facts = facts_of(r, source ? source : row->string);
        FSVG_TRY(add_page(r, facts, row->string));
        if (facts && cJSON_IsTrue(get(row, "experimentalPPR")))
            facts->is_on_demand = true;
    }
    for (const cJSON *row = first_of(get(manifest, "dynamicRoutes")); row; row = row->next)
        if (facts_of(r, row->string) && !cJSON_IsFalse(get(row, "fallback")))
            facts_of(r, row->string)->is_on_demand = true;
    FSVG_TRY(fsvg_next_read_json(&r->next, FSVG_STR("server/pages-manifest.json"), false, &pages));
    for (const cJSON *row = first_of(pages); row; row = row->next)
        if (fsvg_str_ends(fsvg_str_of(cJSON_GetStringValue(row)), ".html"))
            FSVG_TRY(add_page(r, facts_of(r, row->string), row->string));
    return FSVG_OK;
}

/* A page names the components that were rendered into it, but not those left to the browser. */
static fsvg_status add_components(next_reader *r, size_t index, fsvg_ids imports, bool takes_all,
                                  bool takes_client_only)
{
    fsvg_route *route = &r->app->bundle->routes.items[r->app->first_route + index];
    for (size_t i = 0; i < imports.len; i++) {
        const fsvg_next_import *import = &r->next.imports.items[imports.items[i]];
        if (r->import_walks.items[imports.items[i]] == index + 1 || import->files.len == 0 ||
            !(takes_all || import->is_never_named || (takes_client_only && import->is_client_only)))
            continue;
        r->import_walks.items[imports.items[i]] = (uint32_t)index + 1;
        route->is_upper_bound = true;
        FSVG_TRY(fsvg_app_append(r->app, &route->modules, import->files));
    }
    return FSVG_OK;
}

/* Next.js traces the files that the server needs for each page. */
static fsvg_status find_public_files(next_reader *r, fsvg_str page, fsvg_ids *named)
{
    fsvg_app *app = r->app;
    fsvg_str name;
    const cJSON *trace;
    FSVG_TRY(fsvg_arena_print(app->arena, &name, "%s.js", page.ptr));
    FSVG_TRY(fsvg_public_files_of(app, name, named));
    FSVG_TRY(fsvg_arena_print(app->arena, &name, "%s.js.nft.json", page.ptr));
    FSVG_TRY(fsvg_next_read_json(&r->next, name, false, &trace));
    for (const cJSON *file = first_of(get(trace, "files")); file; file = file->next) {
        name = fsvg_str_of(cJSON_GetStringValue(file));
        if (!fsvg_str_has(name, "/chunks/") || !fsvg_str_ends(name, ".js"))
            continue;
        FSVG_TRY(fsvg_path_join(app->arena, fsvg_path_folder(page), name, &name));
        FSVG_TRY(fsvg_public_files_of(app, name, named));
    }
    return FSVG_OK;
}

static fsvg_status finish_route(next_reader *r, size_t index, bool pages_name_components)
{
    fsvg_app *app = r->app;
    fsvg_route *route = &app->bundle->routes.items[app->first_route + index];
    const route_facts *facts = &r->facts.items[index];
    bool is_prerendered = facts->pages.pages > 0 && !facts->is_on_demand;
    bool takes_all = !is_prerendered || (facts->is_app && !pages_name_components);
    bool takes_client_only = facts->pages.has_client_only_part || !facts->is_app;
    if (is_prerendered) {
        route->lazy = route->modules;
        route->modules = (fsvg_ids){0};
    }
    FSVG_TRY(fsvg_prerendered_give(app, &facts->pages, route));
    FSVG_TRY(add_components(r, index, facts->components, takes_all, takes_client_only));
    for (size_t i = 0; i < route->modules.len; i++)
        FSVG_TRY(add_components(r, index, r->next.chunks[route->modules.items[i]].components,
                                takes_all, takes_client_only));
    fsvg_ids named = {0};
    if (app->has_public_code && !is_prerendered)
        FSVG_TRY(find_public_files(r, facts->server_path, &named));
    FSVG_TRY(fsvg_add_public_files(app, named, route));
    return fsvg_app_append(app, &route->lazy, r->later[facts->is_app]);
}

static fsvg_status read_manifests(next_reader *r)
{
    fsvg_app *app = r->app;
    if (!fsvg_entries_have(app->entries, "BUILD_ID"))
        return fsvg_fail(app->site->reader->err, FSVG_ERR_USAGE,
                         "%s: Next.js's BUILD_ID is missing, so this is from `next dev` or a build "
                         "that failed; run `next build`",
                         app->site->folder.path);
    FSVG_TRY(fsvg_next_read_json(&r->next, FSVG_STR("build-manifest.json"), true, &r->build));
    FSVG_TRY(fsvg_next_read_chunks(&r->next));
    FSVG_TRY(add_pages_routes(r));
    FSVG_TRY(add_app_routes(r));
    FSVG_TRY(add_prerendered(r));
    for (size_t i = 0; i < FSVG_COUNT(r->later); i++) {
        FSVG_TRY(fsvg_next_load_all(&r->next, FSVG_STR("an old browser"),
                                    get(r->build, "polyfillFiles"), &r->later[i]));
        FSVG_TRY(fsvg_app_complete(app, &r->later[i]));
    }
    FSVG_TRY(FSVG_EXTEND(app->arena, r->import_walks, r->next.imports.len));
    /* Version 15 began both to write this file and to preload components. */
    bool is_recent = fsvg_entries_have(app->entries, "diagnostics/framework.json");
    for (size_t i = 0; i < r->facts.len; i++)
        FSVG_TRY(finish_route(r, i, is_recent));
    return FSVG_OK;
}

static fsvg_status read_routes(fsvg_app *app)
{
    next_reader r = {.next = {.app = app}, .app = app};
    fsvg_status status = read_manifests(&r);
    for (size_t i = 0; i < r.next.trees.len; i++)
        cJSON_Delete(r.next.trees.items[i]);
    return status;
}

const fsvg_framework fsvg_framework_next = {
    .name = "Next.js",
    .maps_setting = "`productionBrowserSourceMaps: true` in next.config",
    .recognise = recognise,
    .read_routes = read_routes,
};
