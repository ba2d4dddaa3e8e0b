/* Nuxt. The routes are vue-router's table, in one of the browser's scripts. The server's manifest
 * says which file each source became, and so finds a route's layout, its middleware and the lazy
 * components that it may render. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/frameworks/nuxt_config.h"
#include "read/size/frameworks/prerendered.h"
#include "read/size/frameworks/public_files.h"
#include "read/size/web/build.h"
#include "read/size/web/lexer.h"
#include "read/size/web/url.h"

enum {
    DEEPEST_ROUTE = 100,
    LOOK_BACK = 128 /* bytes from a key to the import in its value */
};

typedef struct nuxt {
    fsvg_app *app;
    const fsvg_site_file *file; /* that has the table */
    size_t records_left;        /* a name can stand for a record many times over */
    bool has_manifest, has_page_files;
    fsvg_lookup files;    /* the base name of each module's file, to its address */
    fsvg_lookup named;    /* "layouts/admin" or "middleware/auth", to the address of its file */
    bool *is_component;   /* by module */
    bool *is_client_page; /* by module: a `.client.vue` page */
    fsvg_ids client_page_wrapper; /* Nuxt's own module, which such a page is rendered in */
    fsvg_ids *with;               /* by module: the stylesheets that a dynamic import of it loads */
    fsvg_ids entry, layouts;
    fsvg_nuxt_config config;
    fsvg_ids inlined; /* the stylesheets whose rules the server writes into a page */
} nuxt;

/* What a record inherits from those above it. */
typedef struct branch {
    fsvg_str path;
    fsvg_ids files;
    fsvg_literal layout;
    size_t depth;
} branch;

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    bool has_builds = false;
    for (size_t i = 0; i < entries.len && !has_builds; i++)
        has_builds = fsvg_str_starts(entries.items[i].name, "public/") &&
                     fsvg_str_ends(entries.items[i].name, "/builds/latest.json");
    if (fsvg_entries_have(entries, "nitro.json") &&
        (has_builds || fsvg_entries_have(entries, "public/_nuxt/")))
        return (fsvg_app_layout){.client = "public/", .server = "server/"};
    bool is_public = fsvg_entries_have(entries, "_nuxt/builds/latest.json");
    return (fsvg_app_layout){.client = is_public ? "" : NULL};
}

static fsvg_status load(nuxt *n, fsvg_str file, fsvg_ids *list)
{
    fsvg_str address = fsvg_lookup_get(&n->files, fsvg_str_split_last(file, '/').after);
    return fsvg_app_load(n->app, FSVG_STR("a page"), address.len > 0 ? address : file, list);
}

/* "layouts/shop/MainFrame.vue" is the layout "shop-main-frame". */
static fsvg_status add_named(nuxt *n, fsvg_str source, const char *folder, uint32_t module)
{
    size_t at = fsvg_str_find_last(source, folder);
    if (at == FSVG_NOT_FOUND || (at > 0 && source.ptr[at - 1] != '/'))
        return FSVG_OK;
    fsvg_str path = fsvg_str_split(fsvg_str_skip(source, at + strlen(folder)), '.').before;
    fsvg_buffer name = {0};
    fsvg_str_drop_suffix(&path, "/index");
    FSVG_TRY(fsvg_buffer_append(n->app->arena, &name, fsvg_str_of(folder)));
    for (size_t i = 0; i < path.len; i++) {
        if (i > 0 && fsvg_is_capital(path.ptr[i]) && path.ptr[i - 1] >= 'a')
            FSVG_TRY(FSVG_PUSH(n->app->arena, name, '-'));
        FSVG_TRY(FSVG_PUSH(n->app->arena, name,
                           fsvg_is_one_of(path.ptr[i], "/_") ? '-' : fsvg_to_lower(path.ptr[i])));
    }
    if (strcmp(folder, "layouts/") == 0)
        FSVG_TRY(FSVG_PUSH(n->app->arena, n->layouts, module));
    return fsvg_lookup_add(n->app->arena, &n->named, fsvg_buffer_text(&name),
                           fsvg_app_file(n->app, module)->address);
}

static fsvg_status add_source(nuxt *n, fsvg_literal source, bool is_entry)
{
    fsvg_str name = fsvg_literal_get(source, "file").text;
    const fsvg_site_file *file = fsvg_site_file_at(
        n->app->site, fsvg_lookup_get(&n->files, fsvg_str_split_last(name, '/').after));
    if (is_entry)
        FSVG_TRY(load(n, name, &n->entry));
    for (size_t i = 0; is_entry && i < fsvg_literal_get(source, "css").count; i++)
        FSVG_TRY(load(n, fsvg_literal_get(source, "css").items[i].text, &n->entry));
    if (!file || file->role != FSVG_SITE_CODE)
        return FSVG_OK;
    n->has_page_files |= fsvg_str_starts(source.key, "pages/");
    n->is_component[file->id] = fsvg_str_ends(source.key, ".vue");
    n->is_client_page[file->id] = fsvg_str_ends(source.key, ".client.vue");
    if (fsvg_str_has(source.key, "/components/runtime/client-component."))
        FSVG_TRY(FSVG_PUSH(n->app->arena, n->client_page_wrapper, file->id));
    FSVG_TRY(add_named(n, source.key, "layouts/", file->id));
    return add_named(n, source.key, "middleware/", file->id);
}

/* Since version 4.2, in a form that is worked out for the renderer. */
static fsvg_status read_precomputed(nuxt *n, fsvg_script *script, fsvg_literal *sources)
{
    fsvg_literal needs, entries;
    FSVG_TRY(fsvg_script_read_after(script, "dependencies:", &needs));
    FSVG_TRY(fsvg_script_read_after(script, ",entrypoints:", &entries));
    FSVG_TRY(fsvg_script_read_after(script, ",modules:", sources));
    for (size_t i = 0; i < entries.count && entries.items[i].kind == FSVG_LITERAL_STRING; i++) {
        fsvg_literal own = fsvg_literal_get(needs, entries.items[i].text.ptr);
        fsvg_literal scripts = fsvg_literal_get(own, "scripts");
        fsvg_literal styles = fsvg_literal_get(own, "styles");
        for (size_t j = 0; j < scripts.count; j++)
            FSVG_TRY(load(n, fsvg_literal_get(scripts.items[j], "file").text, &n->entry));
        for (size_t j = 0; j < styles.count; j++)
            FSVG_TRY(load(n, styles.items[j].key, &n->entry));
    }
    return FSVG_OK;
}

static fsvg_status read_manifest(nuxt *n)
{
    fsvg_script script;
    fsvg_literal sources = {0};
    const char *name = NULL;
    FSVG_TRY(fsvg_nuxt_read_server_file(n->app, "precomputed.mjs", &script, &name));
    if (script.text.ptr) {
        FSVG_TRY(read_precomputed(n, &script, &sources));
    } else {
        FSVG_TRY(fsvg_nuxt_read_server_file(n->app, "/client.manifest.mjs", &script, &name));
        FSVG_TRY(fsvg_script_read_after(&script, "client_manifest = ", &sources));
    }
    n->has_manifest = script.text.ptr != NULL;
    for (size_t i = 0; i < sources.count; i++)
        FSVG_TRY(
            add_source(n, sources.items[i],
                       fsvg_literal_is(fsvg_literal_get(sources.items[i], "isEntry"), "true")));
    if (n->has_manifest && (n->entry.len == 0 || sources.kind != FSVG_LITERAL_OBJECT))
        return fsvg_app_unknown_shape(n->app, name, "an entry point, and a file for each source");
    return FSVG_OK;
}

/* The entry point lists middleware as `auth:()=>import()`, and layouts as `admin:f(()=>import())`.
 */
static fsvg_status read_named_imports(nuxt *n, const fsvg_site_file *file)
{
    fsvg_app *app = n->app;
    fsvg_script script;
    FSVG_TRY(fsvg_app_read(app, file->stored.name, app->arena, &script));
    for (size_t i = 0; i < file->references.len; i++) {
        fsvg_reference to = file->references.items[i];
        if (to.kind != FSVG_REFERENCE_DYNAMIC || to.module == FSVG_NONE)
            continue;
        fsvg_split entry =
            fsvg_str_split_last(fsvg_text_before(script.text, to.offset, LOOK_BACK), ':');
        fsvg_str key = fsvg_str_split_last(fsvg_str_split_last(entry.before, ',').after, '{').after;
        if (fsvg_str_until(entry.after, ",;}").len < entry.after.len)
            continue;
        fsvg_str_drop_prefix(&key, "\"");
        fsvg_str_drop_suffix(&key, "\"");
        FSVG_TRY(fsvg_arena_print(app->arena, &key, "%s/%.*s",
                                  fsvg_str_starts(entry.after, "(") ? "middleware" : "layouts",
                                  FSVG_SPREAD(key)));
        FSVG_TRY(
            fsvg_lookup_add(app->arena, &n->named, key, fsvg_app_file(app, to.module)->address));
    }
    return FSVG_OK;
}

/* Without the server, every page has the entry point, and the shell for other addresses no more. */
static fsvg_status take_entry_from_shell(nuxt *n)
{
    const fsvg_site_file *shell = fsvg_site_file_at(n->app->site, FSVG_STR("200.html"));
    if (!shell)
        return fsvg_app_unknown_shape(n->app, "build",
                                      "200.html or the server's manifest; give the .output folder");
    FSVG_TRY(fsvg_app_append(n->app, &n->entry, shell->loads.modules));
    FSVG_TRY(fsvg_app_complete(n->app, &n->entry));
    for (size_t i = 0; i < n->entry.len; i++)
        FSVG_TRY(read_named_imports(n, fsvg_app_file(n->app, n->entry.items[i])));
    return FSVG_OK;
}

/* By default a page has the styles of its components in it. Recent versions list those sheets, and
 * keep the browser from fetching them too. */
static fsvg_status read_inlined_styles(nuxt *n)
{
    fsvg_app *app = n->app;
    fsvg_script styles, renderer;
    fsvg_literal inlined;
    const char *name;
    FSVG_TRY(fsvg_nuxt_read_server_file(n->app, "/styles.mjs", &styles, &name));
    FSVG_TRY(fsvg_script_read_after(&styles, " inlinedCSS = ", &inlined));
    for (size_t i = 0; i < inlined.count; i++) {
        const fsvg_site_file *file =
            fsvg_site_file_at(app->site, fsvg_lookup_get(&n->files, inlined.items[i].key));
        if (file && file->role == FSVG_SITE_CODE)
            FSVG_TRY(FSVG_PUSH(app->arena, n->inlined, file->id));
    }
    FSVG_TRY(fsvg_nuxt_read_server_file(n->app, "renderer.mjs", &renderer, &name));
    if (styles.text.ptr || renderer.text.ptr || !n->has_manifest)
        return FSVG_OK;
    for (size_t i = 0; i < app->bundle->modules.len; i++)
        FSVG_TRY(fsvg_app_append(app, &n->inlined, n->with[i]));
    return fsvg_bundle_note(app->bundle,
                            "Nuxt's renderer is not in the folder, so the styles of components are "
                            "taken to be inlined, as they are by default");
}

static bool is_table(fsvg_literal value)
{
    for (size_t i = 0; value.kind == FSVG_LITERAL_LIST && i < value.count; i++)
        if (fsvg_literal_get(value.items[i], "path").kind == FSVG_LITERAL_STRING &&
            fsvg_literal_get(value.items[i], "component").kind == FSVG_LITERAL_UNKNOWN)
            return true;
    return false;
}

static fsvg_status find_table(nuxt *n, fsvg_literal *table)
{
    fsvg_app *app = n->app;
    for (size_t i = 0; i < app->site->files.len; i++) {
        const fsvg_site_file *file = &app->site->files.items[i];
        bool imports = false;
        for (size_t j = 0; j < file->references.len; j++)
            imports |= file->references.items[j].kind == FSVG_REFERENCE_DYNAMIC;
        if (!imports || file->role != FSVG_SITE_CODE)
            continue;
        fsvg_script script;
        FSVG_TRY(fsvg_app_read(app, file->stored.name, app->arena, &script));
        if (!fsvg_str_has(script.text, "component:"))
            continue;
        FSVG_TRY(fsvg_script_read_names(&script, 0));
        for (size_t j = 0; j < script.values.len; j++) {
            if (script.values.items[j].count > table->count && is_table(script.values.items[j])) {
                *table = script.values.items[j];
                n->file = file;
                n->records_left = script.text.len / 8;
            }
        }
    }
    return FSVG_OK;
}

static fsvg_status load_lazily_imported(nuxt *n, uint32_t module, fsvg_ids *list)
{
    FSVG_TRY(FSVG_PUSH(&n->app->bundle->arena, *list, module));
    return fsvg_app_append(n->app, list, n->with[module]);
}

static fsvg_status load_named(nuxt *n, const char *folder, fsvg_str name, fsvg_ids *list)
{
    FSVG_TRY(fsvg_arena_print(n->app->arena, &name, "%s%.*s", folder, FSVG_SPREAD(name)));
    const fsvg_site_file *file = fsvg_site_file_at(n->app->site, fsvg_lookup_get(&n->named, name));
    return file ? load_lazily_imported(n, file->id, list) : FSVG_OK;
}

static fsvg_status load_layouts_in(nuxt *n, const fsvg_site_file *file, fsvg_arena *arena,
                                   fsvg_ids *list)
{
    fsvg_script script;
    FSVG_TRY(fsvg_app_read(n->app, file->stored.name, arena, &script));
    for (fsvg_lexer lex = {.rest = script.text}; fsvg_next_token(&lex).kind != FSVG_TOKEN_END;)
        if (lex.token.kind == FSVG_TOKEN_STRING && fsvg_is_word(lex.second_last, "name"))
            FSVG_TRY(load_named(n, "layouts/", lex.token.text, list));
    return FSVG_OK;
}

/* A page that turns its layout off may render `<NuxtLayout name="...">` itself. */
static fsvg_status add_own_layouts(nuxt *n, fsvg_ids files, fsvg_route *route)
{
    size_t known = route->modules.len;
    for (size_t i = 0; i < files.len; i++) {
        fsvg_arena arena = {0};
        fsvg_status status =
            load_layouts_in(n, fsvg_app_file(n->app, files.items[i]), &arena, &route->modules);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
    }
    route->is_upper_bound |= route->modules.len > known;
    return FSVG_OK;
}

static fsvg_status add_route(nuxt *n, const branch *b)
{
    fsvg_app *app = n->app;
    fsvg_route *route;
    fsvg_str name;
    FSVG_TRY(fsvg_arena_print(app->arena, &name, "/%.*s", FSVG_SPREAD(b->path)));
    FSVG_TRY(fsvg_app_route(app, name, &route));
    if (route->modules.len > 0)
        return FSVG_OK; /* a child with an empty path has taken its place */
    FSVG_TRY(fsvg_app_append(app, &route->modules, b->files));
    fsvg_literal layout = b->layout.kind == FSVG_LITERAL_ABSENT
                              ? fsvg_nuxt_rule(&n->config, name, "appLayout")
                              : b->layout;
    if (layout.kind == FSVG_LITERAL_ABSENT || layout.kind == FSVG_LITERAL_STRING)
        return load_named(n, "layouts/", layout.text.len > 0 ? layout.text : FSVG_STR("default"),
                          &route->modules);
    if (layout.kind == FSVG_LITERAL_WORD)
        return add_own_layouts(n, b->files, route);
    for (size_t i = 0; i < n->layouts.len; i++) {
        route->is_upper_bound = true;
        FSVG_TRY(load_lazily_imported(n, n->layouts.items[i], &route->modules));
    }
    return FSVG_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_ROUTE deep */
static fsvg_status add_records(nuxt *n, fsvg_literal records, const branch *parent)
{
    fsvg_app *app = n->app;
    for (size_t i = 0; i < records.count; i++) {
        fsvg_literal record = records.items[i], path = fsvg_literal_get(record, "path");
        fsvg_literal meta = fsvg_literal_get(record, "meta");
        fsvg_literal guards = fsvg_literal_get(meta, "middleware");
        if (path.kind != FSVG_LITERAL_STRING || parent->depth == DEEPEST_ROUTE ||
            n->records_left-- == 0)
            return fsvg_app_unknown_shape(app, n->file->stored.name.ptr, "a path for each route");
        branch b = {.layout = fsvg_literal_get(meta, "layout"), .depth = parent->depth + 1};
        b.layout = b.layout.kind == FSVG_LITERAL_ABSENT ? parent->layout : b.layout;
        b.path = path.text;
        if (!fsvg_str_drop_prefix(&b.path, "/") && parent->path.len > 0)
            FSVG_TRY(fsvg_arena_print(app->arena, &b.path, "%.*s%s%s", FSVG_SPREAD(parent->path),
                                      path.text.len > 0 ? "/" : "", path.text.ptr));
        FSVG_TRY(fsvg_app_append(app, &b.files, parent->files));
        FSVG_TRY(
            fsvg_app_imports_in(app, n->file, fsvg_literal_get(record, "component"), &b.files));
        bool has_page = b.files.len > parent->files.len &&
                        fsvg_literal_get(record, "redirect").kind != FSVG_LITERAL_STRING;
        if (has_page && n->is_client_page[b.files.items[parent->files.len]])
            FSVG_TRY(fsvg_app_append(app, &b.files, n->client_page_wrapper));
        FSVG_TRY(load_named(n, "middleware/", guards.text, &b.files));
        for (size_t j = 0; j < guards.count; j++)
            FSVG_TRY(load_named(n, "middleware/", guards.items[j].text, &b.files));
        FSVG_TRY(add_records(n, fsvg_literal_get(record, "children"), &b));
        if (has_page)
            FSVG_TRY(add_route(n, &b));
    }
    return FSVG_OK;
}

/* Those that the route's own files import. The entry point's are every page, and error pages. */
static fsvg_status add_lazy_components(nuxt *n, const bool *is_common, fsvg_route *route)
{
    fsvg_app *app = n->app;
    for (size_t next = 0;;) {
        FSVG_TRY(fsvg_app_complete(app, &route->modules));
        size_t count = route->modules.len;
        if (next == count)
            return FSVG_OK;
        for (; next < count; next++) {
            uint32_t id = route->modules.items[next];
            fsvg_ids later = app->bundle->modules.items[id].loads_lazily;
            for (size_t i = 0; !is_common[id] && i < later.len; i++) {
                if (!n->is_component[later.items[i]] || fsvg_app_has_reached(app, later.items[i]))
                    continue;
                route->is_upper_bound = true;
                FSVG_TRY(load_lazily_imported(n, later.items[i], &route->modules));
            }
        }
    }
}

static fsvg_status finish_routes(nuxt *n)
{
    fsvg_app *app = n->app;
    size_t count = app->route_names.texts.len;
    fsvg_prerendered *pages;
    bool *is_common;
    FSVG_TRY(fsvg_match_prerendered(app, FSVG_STR(""), &pages));
    FSVG_TRY(FSVG_ALLOC(app->arena, is_common, app->bundle->modules.len));
    FSVG_TRY(fsvg_app_complete(app, &n->entry));
    for (size_t i = 0; i < n->entry.len; i++)
        is_common[n->entry.items[i]] = true;
    bool *is_inlined;
    FSVG_TRY(FSVG_ALLOC(app->arena, is_inlined, app->bundle->modules.len));
    for (size_t i = 0; i < n->inlined.len; i++)
        is_inlined[n->inlined.items[i]] = true;
    for (size_t i = 0; i < count; i++) {
        fsvg_route *route = &app->bundle->routes.items[app->first_route + i];
        FSVG_TRY(fsvg_app_append(app, &route->modules, n->entry));
        if (pages[i].pages == 0)
            FSVG_TRY(add_lazy_components(n, is_common, route));
        bool has_ssr = !fsvg_literal_is(fsvg_nuxt_rule(&n->config, route->name, "ssr"), "false");
        size_t kept = 0;
        for (size_t j = 0; j < route->modules.len; j++)
            if (pages[i].pages > 0 || !has_ssr || !is_inlined[route->modules.items[j]])
                route->modules.items[kept++] = route->modules.items[j];
        route->modules.len = kept;
        fsvg_drop_inlined_styles(app, &pages[i], route);
        FSVG_TRY(fsvg_prerendered_give(app, &pages[i], route));
        FSVG_TRY(fsvg_app_append(app, &route->modules, n->config.head));
        FSVG_TRY(fsvg_add_public_files(app, (fsvg_ids){0}, route));
    }
    return FSVG_OK;
}

static fsvg_status index_files(nuxt *n)
{
    fsvg_app *app = n->app;
    FSVG_TRY(FSVG_ALLOC(app->arena, n->is_component, app->bundle->modules.len));
    FSVG_TRY(FSVG_ALLOC(app->arena, n->is_client_page, app->bundle->modules.len));
    FSVG_TRY(FSVG_ALLOC(app->arena, n->with, app->bundle->modules.len));
    for (size_t i = 0; i < app->site->files.len; i++) {
        const fsvg_site_file *file = &app->site->files.items[i];
        if (file->role == FSVG_SITE_CODE)
            FSVG_TRY(fsvg_lookup_add(app->arena, &n->files,
                                     fsvg_str_split_last(file->address, '/').after, file->address));
    }
    for (size_t i = 0; i < app->bundle->lazy_entries.len; i++) {
        fsvg_ids modules = app->bundle->lazy_entries.items[i].modules;
        if (modules.len > 1)
            n->with[modules.items[0]] = (fsvg_ids){modules.items + 1, modules.len - 1, 0};
    }
    return FSVG_OK;
}

static fsvg_status read_routes(fsvg_app *app)
{
    nuxt n = {.app = app};
    fsvg_literal table = {0};
    FSVG_TRY(index_files(&n));
    FSVG_TRY(read_manifest(&n));
    FSVG_TRY(fsvg_nuxt_read_config(app, &n.config));
    if (!n.has_manifest)
        FSVG_TRY(take_entry_from_shell(&n));
    FSVG_TRY(read_inlined_styles(&n));
    FSVG_TRY(find_table(&n, &table));
    if (!n.file && n.has_page_files)
        return fsvg_app_unknown_shape(app, "entry script", "vue-router's table of routes");
    /* Without a `pages` folder, app.vue is the one route. */
    FSVG_TRY(n.file ? add_records(&n, table, &(branch){0}) : add_route(&n, &(branch){0}));
    return finish_routes(&n);
}

const fsvg_framework fsvg_framework_nuxt = {
    .name = "Nuxt",
    .maps_setting = "`sourcemap: { client: true }` in nuxt.config",
    .recognise = recognise,
    .read_routes = read_routes,
};
