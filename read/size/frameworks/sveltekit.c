/* SvelteKit. Whatever the adapter, the browser's `entry/app.js` has the routes, each as the numbers
 * of its layouts, error pages and page, and what each of those nodes imports. The server's nodes
 * add which pages run no script, which styles are inlined, and what a `load` function imports. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/frameworks/prerendered.h"
#include "read/size/frameworks/public_files.h"
#include "read/size/web/url.h"

#define ENTRIES "/immutable/entry/"

/* A page option. The last node of a branch that sets it decides. */
typedef enum option {
    OPTION_UNSET,
    OPTION_OFF,
    OPTION_ON,
} option;

typedef struct node {
    fsvg_ids files, inlined;
    fsvg_ids imported_by_load;
    option csr, ssr;
} node;

typedef struct kit {
    fsvg_app *app;
    const fsvg_site_file *file;
    node *nodes;
    size_t node_count;
    bool always_loads_error_pages;
    fsvg_prerendered fallback; /* what a static host serves for a route with no page */
    fsvg_ids start;
    fsvg_ids named_by_template;
} kit;

static bool is_app_entry(fsvg_str name)
{
    return fsvg_str_has(name, ENTRIES "app.") && fsvg_str_ends(name, ".js");
}

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    bool is_adapted = !fsvg_entries_have(entries, "prerendered/pages/");
    for (size_t i = 0; i < entries.len; i++) {
        fsvg_str name = entries.items[i].name;
        bool is_bundle = fsvg_str_has(name, "/immutable/bundle.") && fsvg_str_ends(name, ".js");
        if ((is_app_entry(name) || is_bundle) && fsvg_str_starts(name, "client/"))
            return (fsvg_app_layout){.client = "client/",
                                     .pages = {is_adapted ? "prerendered/" : "prerendered/pages/",
                                               is_adapted ? NULL : "prerendered/dependencies/"},
                                     .has_code_among_pages = true,
                                     .server = "server/",
                                     .made_on_request = "_app/env.js"};
        if (is_app_entry(name) && fsvg_str_starts(fsvg_str_split(name, '/').after, &ENTRIES[1]))
            return (fsvg_app_layout){.client = ""};
    }
    return (fsvg_app_layout){0};
}

/* What the page's inline script imports: the app, and the runtime that starts it. */
static fsvg_status find_entries(kit *k)
{
    fsvg_app *app = k->app;
    for (size_t i = 0; i < app->site->files.len; i++) {
        const fsvg_site_file *file = &app->site->files.items[i];
        bool is_start = fsvg_str_has(file->address, ENTRIES "start.");
        if (file->role != FSVG_SITE_CODE || !(is_start || is_app_entry(file->address)))
            continue;
        if (!is_start && k->file)
            return fsvg_app_unknown_shape(app, file->stored.name.ptr,
                                          "no second app; is it left from another build?");
        k->file = is_start ? k->file : file;
        FSVG_TRY(FSVG_PUSH(&app->bundle->arena, k->start, file->id));
        /* Before version 3 the runtime is in this file, and its dynamic imports are optional. */
        if (is_start && file->stored.size < 4096)
            FSVG_TRY(fsvg_app_imports_in(app, file, (fsvg_literal){.end = SIZE_MAX}, &k->start));
    }
    return k->file ? FSVG_OK
                   : fsvg_app_unknown_shape(app, "immutable/bundle.js",
                                            "entry/app.js, as `bundleStrategy: 'split'` writes");
}

#define SETS(text, name, value)                                                                    \
    (fsvg_str_has(text, " " name " = " value) || fsvg_str_has(text, "\"" name "\": " value))

static void read_options(fsvg_str text, node *into)
{
    if (SETS(text, "csr", "false") || SETS(text, "csr", "true"))
        into->csr = SETS(text, "csr", "false") ? OPTION_OFF : OPTION_ON;
    if (SETS(text, "ssr", "false") || SETS(text, "ssr", "true"))
        into->ssr = SETS(text, "ssr", "false") ? OPTION_OFF : OPTION_ON;
}

/* A node's script starts with its `+page.js` or `+layout.js`, and so with that file's imports. */
static fsvg_status read_load_imports(kit *k, fsvg_str text, node *into, fsvg_arena *arena)
{
    fsvg_references own = {0};
    size_t count = 0;
    FSVG_TRY(fsvg_scan_script(text, arena, &own));
    for (size_t i = 0; i < own.len; i++)
        count += own.items[i].kind == FSVG_REFERENCE_DYNAMIC;
    if (count == 0 || into->files.len == 0)
        return FSVG_OK;
    const fsvg_site_file *script = fsvg_app_file(k->app, into->files.items[0]);
    fsvg_literal start = {.end = SIZE_MAX};
    for (size_t i = 0; i < script->references.len && start.end == SIZE_MAX; i++)
        if (script->references.items[i].kind == FSVG_REFERENCE_DYNAMIC && count-- == 0)
            start.end = script->references.items[i].offset;
    return fsvg_app_imports_in(k->app, script, start, &into->imported_by_load);
}

static fsvg_status read_server_node(kit *k, fsvg_str name, node *into, fsvg_arena *arena)
{
    fsvg_script script, options;
    fsvg_references imports = {0};
    FSVG_TRY(fsvg_app_read(k->app, name, arena, &script));
    if (!fsvg_str_has(script.text, "const stylesheets = "))
        return FSVG_OK;
    FSVG_TRY(fsvg_scan_script(script.text, arena, &imports));
    for (size_t i = 0; i < imports.len; i++) {
        fsvg_str path = imports.items[i].url;
        if (imports.items[i].kind != FSVG_REFERENCE_IMPORT ||
            !(fsvg_str_has(path, "/_page") || fsvg_str_has(path, "/_layout")))
            continue;
        FSVG_TRY(fsvg_path_join(arena, fsvg_path_folder(name), path, &path));
        FSVG_TRY(fsvg_app_read(k->app, path, arena, &options));
        read_options(options.text, into);
        if (!fsvg_str_has(path, ".server."))
            FSVG_TRY(read_load_imports(k, options.text, into, arena));
    }
    read_options(script.text, into);
    fsvg_str inlined = fsvg_str_skip(script.text, fsvg_str_find(script.text, " inline_styles = "));
    for (size_t i = 0; i < into->files.len; i++) {
        fsvg_str address = fsvg_app_file(k->app, into->files.items[i])->address;
        if (fsvg_str_has(inlined, fsvg_str_split_last(address, '/').after.ptr))
            FSVG_TRY(FSVG_PUSH(k->app->arena, into->inlined, into->files.items[i]));
    }
    return FSVG_OK;
}

/* Adapters move and rename these files, but each name starts with its node's number. */
static fsvg_status read_server_nodes(kit *k)
{
    fsvg_folder_entries files = fsvg_entries_under(k->app->entries, FSVG_STR("server/"));
    for (size_t i = 0; i < files.len; i++) {
        fsvg_str name = files.items[i].name;
        uint64_t number;
        if (!fsvg_str_ends(name, ".js") ||
            !fsvg_parse_uint(fsvg_str_until(fsvg_str_split_last(name, '/').after, ".-"), &number) ||
            number >= k->node_count)
            continue;
        fsvg_arena arena = {0};
        fsvg_status status = read_server_node(k, name, &k->nodes[number], &arena);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}

/* `app.html` is one line of some file of the server's. */
static fsvg_status read_template(kit *k)
{
    fsvg_folder_entries files = fsvg_entries_under(k->app->entries, FSVG_STR("server/"));
    bool is_found = !k->app->has_public_code;
    for (size_t i = 0; i < files.len && !is_found; i++) {
        if (!fsvg_str_ends(files.items[i].name, ".js") || files.items[i].is_apart)
            continue;
        fsvg_arena arena = {0};
        fsvg_script script;
        fsvg_status status = fsvg_app_read(k->app, files.items[i].name, &arena, &script);
        fsvg_str rest = fsvg_str_skip(script.text, fsvg_str_find(script.text, "app: ({ head"));
        is_found = rest.len > 0;
        if (status == FSVG_OK && is_found)
            status =
                fsvg_public_files_in(k->app, fsvg_str_until(rest, "\n"), &k->named_by_template);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}

/* A page that has a server load is written as ~n. */
static fsvg_status add_node(kit *k, fsvg_literal number, fsvg_ids *numbers)
{
    int64_t n;
    if (number.kind == FSVG_LITERAL_ABSENT)
        return FSVG_OK;
    if (!fsvg_parse_int(number.text, &n) || (uint64_t)(n < 0 ? ~n : n) >= k->node_count)
        return fsvg_app_unknown_shape(k->app, k->file->stored.name.ptr,
                                      "the numbers of nodes in \"dictionary\"");
    return FSVG_PUSH(k->app->arena, *numbers, (uint32_t)(n < 0 ? ~n : n));
}

/* The layouts from the top and then the page; and the error pages below the top. */
static fsvg_status find_nodes(kit *k, fsvg_literal row, fsvg_ids *branch, fsvg_ids *errors)
{
    if (row.kind != FSVG_LITERAL_LIST || row.count == 0)
        return add_node(k, (fsvg_literal){.kind = FSVG_LITERAL_UNKNOWN}, branch);
    FSVG_TRY(FSVG_PUSH(k->app->arena, *branch, 0));
    for (size_t i = 0; row.count > 1 && i < row.items[1].count; i++)
        FSVG_TRY(add_node(k, row.items[1].items[i], branch));
    for (size_t i = 0; row.count > 2 && i < row.items[2].count; i++)
        FSVG_TRY(add_node(k, row.items[2].items[i], errors));
    return add_node(k, row.items[0], branch);
}

static bool has_script(const fsvg_app *app, const fsvg_route *page)
{
    for (size_t i = 0; i < page->lazy.len; i++)
        if (is_app_entry(fsvg_app_file(app, page->lazy.items[i])->address))
            return true;
    return false;
}

static fsvg_status fill_route(kit *k, fsvg_literal row, const fsvg_prerendered *pages,
                              fsvg_route *route)
{
    fsvg_app *app = k->app;
    fsvg_ids branch = {0}, errors = {0};
    fsvg_prerendered rendered = {0};
    bool has_csr = true, has_ssr = true;
    if (pages->pages == 0)
        pages = &k->fallback;
    FSVG_TRY(find_nodes(k, row, &branch, &errors));
    for (size_t i = 0; i < branch.len; i++) {
        const node *n = &k->nodes[branch.items[i]];
        has_csr = n->csr == OPTION_UNSET ? has_csr : n->csr == OPTION_ON;
        has_ssr = n->ssr == OPTION_UNSET ? has_ssr : n->ssr == OPTION_ON;
        FSVG_TRY(fsvg_app_append(app, &rendered.loads.lazy, n->inlined));
    }
    if (pages->pages > 0) {
        has_csr = has_script(app, &pages->loads);
        has_ssr = !pages->has_client_only_part;
    }
    /* With nothing to hydrate the browser navigates, and for that it fetches every error page. */
    if (has_ssr && !k->always_loads_error_pages)
        errors.len = 0;
    FSVG_TRY(FSVG_PUSH(app->arena, errors, 1));
    for (size_t i = 0; i < branch.len; i++) {
        fsvg_ids files = k->nodes[branch.items[i]].files;
        for (size_t j = 0; j < files.len; j++)
            if (has_csr || app->bundle->modules.items[files.items[j]].kind == FSVG_MODULE_STYLE)
                FSVG_TRY(FSVG_PUSH(&app->bundle->arena, route->modules, files.items[j]));
        files = has_csr ? k->nodes[branch.items[i]].imported_by_load : (fsvg_ids){0};
        route->is_upper_bound |= files.len > 0;
        FSVG_TRY(fsvg_app_append(app, &route->modules, files));
    }
    for (size_t i = 0; has_csr && i < errors.len; i++)
        FSVG_TRY(fsvg_app_append(app, &route->modules, k->nodes[errors.items[i]].files));
    if (has_csr)
        FSVG_TRY(fsvg_app_append(app, &route->modules, k->start));
    else if (pages->pages > 0)
        route->modules.len = 0;
    fsvg_drop_inlined_styles(app, pages->pages > 0 ? pages : &rendered, route);
    FSVG_TRY(fsvg_app_append(app, &route->modules, k->named_by_template));
    FSVG_TRY(fsvg_prerendered_give(app, pages, route));
    return fsvg_add_public_files(app, (fsvg_ids){0}, route);
}

/* It may have any name, so it is known as the lightest page with nothing rendered in it. */
static fsvg_status find_fallback(kit *k)
{
    const fsvg_site *site = k->app->site;
    const fsvg_site_file *found = NULL;
    for (size_t i = 0; i < site->files.len && !k->app->layout.server; i++) {
        const fsvg_site_file *page = &site->files.items[i];
        if (page->has_client_only_part &&
            (!found || page->loads.modules.len < found->loads.modules.len))
            found = page;
    }
    return found ? fsvg_prerendered_add(k->app, &k->fallback, found) : FSVG_OK;
}

static fsvg_status read_routes(fsvg_app *app)
{
    kit k = {.app = app};
    fsvg_script script;
    FSVG_TRY(find_entries(&k));
    FSVG_TRY(fsvg_app_read(app, k.file->stored.name, app->arena, &script));
    FSVG_TRY(fsvg_script_read_names(&script, 0));
    fsvg_literal nodes = fsvg_script_value_of(&script, "export nodes");
    fsvg_literal rows = fsvg_script_value_of(&script, "export dictionary");
    if (nodes.kind != FSVG_LITERAL_LIST || nodes.count < 2 || rows.kind != FSVG_LITERAL_OBJECT ||
        rows.count == 0)
        return fsvg_app_unknown_shape(
            app, k.file->stored.name.ptr,
            "\"nodes\" and a \"dictionary\" of routes, as `router.resolution: 'client'` writes");
    /* Version 3 renders errors where they happen, and has no root component. */
    k.always_loads_error_pages =
        fsvg_script_value_of(&script, "export root").kind == FSVG_LITERAL_ABSENT;
    k.node_count = nodes.count;
    FSVG_TRY(FSVG_ALLOC(app->arena, k.nodes, nodes.count));
    for (size_t i = 0; i < nodes.count; i++)
        FSVG_TRY(fsvg_app_imports_in(app, k.file, nodes.items[i], &k.nodes[i].files));
    FSVG_TRY(read_server_nodes(&k));
    fsvg_str own = fsvg_str_head(k.file->address, fsvg_str_find_last(k.file->address, ENTRIES));
    app->public_folder = fsvg_path_folder(own);
    FSVG_TRY(read_template(&k));
    FSVG_TRY(find_fallback(&k));
    fsvg_route *route;
    for (size_t i = 0; i < rows.count; i++)
        FSVG_TRY(fsvg_app_route(app, rows.items[i].key, &route));
    fsvg_prerendered *pages;
    FSVG_TRY(fsvg_match_prerendered(app, app->public_folder, &pages));
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t id = fsvg_intern_find(&app->route_names, rows.items[i].key);
        FSVG_TRY(fill_route(&k, rows.items[i], &pages[id],
                            &app->bundle->routes.items[app->first_route + id]));
    }
    return FSVG_OK;
}

const fsvg_framework fsvg_framework_sveltekit = {
    .name = "SvelteKit",
    .maps_setting = "`build: { sourcemap: true }` in vite.config",
    .recognise = recognise,
    .read_routes = read_routes,
};
