/* Astro. A static build is only pages. With a server, its manifest has the routes and their styles,
 * and the code that renders a page names the islands and scripts that it may write. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/frameworks/prerendered.h"
#include "read/size/frameworks/public_files.h"
#include "read/size/web/build.h"
#include "read/size/web/lexer.h"
#include "read/size/web/url.h"

#include <sys/stat.h>

#define MANIFEST "deserializeManifest("

typedef struct server_file {
    bool is_read;
    uint32_t walk;
    fsvg_ids imports; /* other server files */
    fsvg_ids at_start, later;
    bool has_island, has_later_island;
} server_file;

typedef struct astro {
    fsvg_app *app;
    const char *name;  /* of the file with the manifest */
    fsvg_lookup built; /* a source's file, for the browser or the server */
    fsvg_lookup pages; /* the server's file for a page's source, which lacks its extension */
    fsvg_ids renderers;
    fsvg_folder_entries server;
    server_file *files; /* by index in `server` */
    uint32_t walk;
} astro;

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    if (fsvg_entries_have(entries, "server/entry.mjs") &&
        (fsvg_entries_have(entries, "client/_astro/") ||
         fsvg_entries_have(entries, "server/renderers.mjs") ||
         fsvg_entries_have(entries, "server/virtual_astro_middleware.mjs")))
        return (fsvg_app_layout){.client = "client/", .server = "server/"};
    if (fsvg_entries_have(entries, "config.json") && fsvg_entries_have(entries, "static/") &&
        fsvg_entries_have(entries, "_functions/entry.mjs"))
        return (fsvg_app_layout){.client = "static/", .server = "_functions/"}; /* for Vercel */
    if (!fsvg_entries_have(entries, "_astro/"))
        return (fsvg_app_layout){0};
    bool has_worker = fsvg_entries_have(entries, "_worker.js/");
    return (fsvg_app_layout){.client = "", .server = has_worker ? "_worker.js/" : NULL};
}

static fsvg_status find_manifest(astro *a, fsvg_literal *manifest)
{
    /* It is nearly always at the top, so the chunks come second. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < a->server.len; i++) {
            fsvg_str name = a->server.items[i].name;
            bool is_top = !fsvg_str_has(fsvg_str_split(name, '/').after, "/");
            fsvg_script script;
            if (is_top != (pass == 0) || !fsvg_str_ends(name, "js") || a->server.items[i].is_apart)
                continue;
            FSVG_TRY(fsvg_app_read(a->app, name, a->app->arena, &script));
            script.text = fsvg_str_skip(script.text, fsvg_str_find(script.text, MANIFEST "{"));
            FSVG_TRY(fsvg_script_read_after(&script, MANIFEST, manifest));
            if (manifest->kind != FSVG_LITERAL_ABSENT) {
                a->name = name.ptr;
                return FSVG_OK;
            }
        }
    }
    return FSVG_OK;
}

static fsvg_status index_entries(astro *a, fsvg_literal entries)
{
    fsvg_app *app = a->app;
    for (size_t i = 0; i < entries.count; i++) {
        fsvg_str key = entries.items[i].key, file = entries.items[i].text;
        size_t page = fsvg_str_find(key, "page:"), end = fsvg_str_find_last(key, "@_@");
        FSVG_TRY(fsvg_lookup_add(app->arena, &a->built, key, file));
        if (page < end && end != FSVG_NOT_FOUND)
            FSVG_TRY(fsvg_lookup_add(app->arena, &a->pages,
                                     fsvg_str_skip(fsvg_str_head(key, end), page + strlen("page:")),
                                     file));
        bool is_renderer = fsvg_str_starts(key, "@astrojs/") && fsvg_str_has(key, "/client");
        if (file.len > 0 && (is_renderer || fsvg_str_is(key, "astro:scripts/before-hydration.js")))
            FSVG_TRY(fsvg_app_load(app, FSVG_STR("an island"), file, &a->renderers));
    }
    return FSVG_OK;
}

static uint32_t find_server_file(const astro *a, fsvg_str name)
{
    fsvg_folder_entries found = fsvg_entries_under(a->server, name);
    return found.len > 0 && found.items[0].name.len == name.len
               ? (uint32_t)(found.items - a->server.items)
               : FSVG_NONE;
}

/* A script that is small enough is inlined, and has no file. */
static fsvg_status load_source(astro *a, fsvg_str source, fsvg_ids *list)
{
    const fsvg_site_file *file =
        fsvg_site_file_at(a->app->site, fsvg_lookup_get(&a->built, source));
    return file && file->role == FSVG_SITE_CODE ? FSVG_PUSH(a->app->arena, *list, file->id)
                                                : FSVG_OK;
}

static fsvg_status read_server_file(astro *a, uint32_t id, fsvg_arena *arena)
{
    server_file *file = &a->files[id];
    fsvg_str name = a->server.items[id].name;
    fsvg_script script;
    bool is_eager = true;
    FSVG_TRY(fsvg_app_read(a->app, name, arena, &script));
    for (fsvg_lexer lex = {.rest = script.text}; fsvg_next_token(&lex).kind != FSVG_TOKEN_END;) {
        fsvg_str text = lex.token.text, key = lex.second_last.text;
        if (lex.token.kind != FSVG_TOKEN_STRING || text.len > 4096)
            continue;
        FSVG_TRY(fsvg_unescape_literal(arena, text, &text));
        if (fsvg_is_word(lex.last, "import") || fsvg_is_word(lex.last, "from")) {
            FSVG_TRY(fsvg_path_join(arena, fsvg_path_folder(name), text, &text));
            if (find_server_file(a, text) != FSVG_NONE)
                FSVG_TRY(FSVG_PUSH(a->app->arena, file->imports, find_server_file(a, text)));
        } else if (fsvg_str_is(key, "client:component-hydration")) {
            is_eager = !fsvg_str_is(text, "visible") && !fsvg_str_is(text, "media");
        } else if (fsvg_str_is(key, "client:component-path") && fsvg_is_sign(lex.last, ':')) {
            file->has_island |= is_eager;
            file->has_later_island |= !is_eager;
            FSVG_TRY(load_source(a, text, is_eager ? &file->at_start : &file->later));
        } else if (fsvg_str_has(text, "?astro&type=script") && fsvg_is_sign(lex.last, ',') &&
                   lex.second_last.kind == FSVG_TOKEN_WORD) {
            FSVG_TRY(load_source(a, text, &file->at_start));
        }
    }
    file->is_read = true;
    return fsvg_public_files_in(a->app, script.text, &file->at_start);
}

static fsvg_status add_rendered(astro *a, uint32_t first, fsvg_route *route, fsvg_arena *arena)
{
    fsvg_app *app = a->app;
    fsvg_ids queue = {0};
    FSVG_TRY(FSVG_PUSH(arena, queue, first));
    a->walk++;
    for (size_t i = 0; i < queue.len; i++) {
        server_file *file = &a->files[queue.items[i]];
        if (file->walk == a->walk)
            continue;
        file->walk = a->walk;
        if (!file->is_read)
            FSVG_TRY(read_server_file(a, queue.items[i], arena));
        route->is_upper_bound |= file->at_start.len > 0;
        FSVG_TRY(fsvg_app_append(app, &route->modules, file->at_start));
        FSVG_TRY(fsvg_app_append(app, &route->lazy, file->later));
        if (file->has_island || file->has_later_island)
            FSVG_TRY(fsvg_app_append(app, file->has_island ? &route->modules : &route->lazy,
                                     a->renderers));
        for (size_t j = 0; j < file->imports.len; j++)
            FSVG_TRY(FSVG_PUSH(arena, queue, file->imports.items[j]));
    }
    return FSVG_OK;
}

static fsvg_status load_external(astro *a, fsvg_literal list, const char *key, fsvg_route *route)
{
    for (size_t i = 0; i < list.count; i++)
        if (fsvg_str_is(fsvg_literal_get(list.items[i], "type").text, "external"))
            FSVG_TRY(fsvg_app_load(a->app, route->name, fsvg_literal_get(list.items[i], key).text,
                                   &route->modules));
    return FSVG_OK;
}

static fsvg_status fill_on_demand(astro *a, fsvg_literal row, fsvg_route *route)
{
    fsvg_str source = fsvg_literal_get(fsvg_literal_get(row, "routeData"), "component").text, name;
    FSVG_TRY(load_external(a, fsvg_literal_get(row, "styles"), "src", route));
    FSVG_TRY(load_external(a, fsvg_literal_get(row, "scripts"), "value", route));
    FSVG_TRY(fsvg_path_join(a->app->arena, fsvg_str_of(a->app->layout.server),
                            fsvg_lookup_get(&a->pages, fsvg_str_split_last(source, '.').before),
                            &name));
    uint32_t first = find_server_file(a, name);
    if (first == FSVG_NONE)
        return fsvg_app_unknown_shape(a->app, a->name, "a file in \"entryModules\" for each page");
    fsvg_arena arena = {0};
    fsvg_status status = add_rendered(a, first, route, &arena);
    fsvg_arena_free(&arena);
    return status;
}

/* Empty for an endpoint, a redirect, or one of Astro's own. */
static fsvg_str page_name(fsvg_literal row)
{
    fsvg_literal data = fsvg_literal_get(row, "routeData");
    fsvg_str name = fsvg_literal_get(data, "route").text;
    bool is_page = fsvg_str_is(fsvg_literal_get(data, "type").text, "page") &&
                   !fsvg_str_is(fsvg_literal_get(data, "origin").text, "internal") &&
                   !fsvg_str_starts(name, "/_server-islands");
    return is_page ? name : FSVG_STR("");
}

/* In older versions, a prerendered route with parameters is known only by its source. */
static fsvg_status add_unlisted_routes(fsvg_app *app, fsvg_literal entries)
{
    for (size_t i = 0; i < entries.count; i++) {
        fsvg_str name = fsvg_str_split(entries.items[i].key, ':').after;
        fsvg_route *route;
        if (!fsvg_str_has(entries.items[i].key, "@astro-page:") || !fsvg_str_has(name, "[") ||
            !fsvg_str_drop_prefix(&name, "src/pages") || !fsvg_str_drop_suffix(&name, "@_@astro"))
            continue;
        fsvg_str_drop_suffix(&name, "/index");
        FSVG_TRY(fsvg_app_route(app, name, &route));
    }
    return FSVG_OK;
}

static fsvg_status read_static_routes(fsvg_app *app)
{
    const char *path;
    struct stat facts;
    FSVG_TRY(fsvg_folder_path(&app->site->folder, FSVG_STR("../.netlify/v1/functions/ssr"),
                              app->arena, &path));
    if (lstat(path, &facts) == 0)
        FSVG_TRY(fsvg_bundle_note(app->bundle,
                                  "Pages rendered on demand are no routes, as Netlify's adapter "
                                  "keeps Astro's server out of this folder"));
    return fsvg_site_add_page_routes(app->site);
}

static fsvg_status read_routes(fsvg_app *app)
{
    if (!app->layout.server)
        return read_static_routes(app);
    astro a = {.app = app,
               .name = "server manifest",
               .server = fsvg_entries_under(app->entries, fsvg_str_of(app->layout.server))};
    fsvg_literal manifest = {0};
    FSVG_TRY(find_manifest(&a, &manifest));
    fsvg_literal rows = fsvg_literal_get(manifest, "routes");
    fsvg_literal entries = fsvg_literal_get(manifest, "entryModules");
    if (rows.kind != FSVG_LITERAL_LIST || entries.kind != FSVG_LITERAL_OBJECT)
        return fsvg_app_unknown_shape(app, a.name, "\"routes\" and \"entryModules\"");
    FSVG_TRY(index_entries(&a, entries));
    FSVG_TRY(FSVG_ALLOC(app->arena, a.files, a.server.len));
    fsvg_route *route;
    for (size_t i = 0; i < rows.count; i++) {
        fsvg_literal data = fsvg_literal_get(rows.items[i], "routeData");
        if (fsvg_literal_get(data, "route").kind != FSVG_LITERAL_STRING)
            return fsvg_app_unknown_shape(app, a.name, "\"routeData\" for each route");
        if (page_name(rows.items[i]).len == 0)
            continue;
        FSVG_TRY(fsvg_app_route(app, page_name(rows.items[i]), &route));
        if (!fsvg_literal_is(fsvg_literal_get(data, "prerender"), "true"))
            FSVG_TRY(fill_on_demand(&a, rows.items[i], route));
    }
    FSVG_TRY(add_unlisted_routes(app, entries));
    size_t count = app->route_names.texts.len;
    fsvg_prerendered *pages;
    fsvg_str base;
    FSVG_TRY(
        fsvg_path_join(app->arena, FSVG_STR(""), fsvg_literal_get(manifest, "base").text, &base));
    FSVG_TRY(fsvg_match_prerendered(app, base, &pages));
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(fsvg_prerendered_give(app, &pages[i],
                                       &app->bundle->routes.items[app->first_route + i]));
    return FSVG_OK;
}

const fsvg_framework fsvg_framework_astro = {
    .name = "Astro",
    .maps_setting = "`vite: { build: { sourcemap: true } }` in astro.config",
    .recognise = recognise,
    .read_routes = read_routes,
};
