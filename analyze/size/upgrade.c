#include "analyze/size/upgrade.h"

#include "analyze/size/pairing.h"

/* A page's path on the site. */
static fsvg_str site_path(fsvg_str page)
{
    static const char *const folders[] = {"server/app/",        "server/pages/", "public/",
                                          "prerendered/pages/", "prerendered/",  "client/"};
    size_t angular = fsvg_str_find(page, "browser/");
    for (size_t i = 0; i < FSVG_COUNT(folders); i++)
        if (fsvg_str_drop_prefix(&page, folders[i]))
            return page;
    return angular == FSVG_NOT_FOUND ? page : fsvg_str_skip(page, angular + strlen("browser/"));
}

/* The route that a page is, or FSVG_NONE. */
static fsvg_status find_route(const fsvg_intern *routes, fsvg_str page, fsvg_arena *scratch,
                              uint32_t *id)
{
    fsvg_str address;
    *id = fsvg_intern_find(routes, site_path(page));
    FSVG_TRY(fsvg_arena_print(scratch, &address, "/%.*s", FSVG_SPREAD(site_path(page))));
    if (!fsvg_str_drop_suffix(&address, "/index.html"))
        fsvg_str_drop_suffix(&address, ".html");
    if (*id == FSVG_NONE)
        *id = fsvg_intern_find(routes, address.len > 0 ? address : FSVG_STR("/"));
    return FSVG_OK;
}

/* Whether the tags of its page name all that it loads, and the build folder holds that. */
static bool was_read_whole(const fsvg_bundle *build, const fsvg_route *route)
{
    for (size_t i = 0; i < route->modules.len; i++)
        if (fsvg_str_starts(build->modules.items[route->modules.items[i]].name, "../"))
            return false;
    return !route->is_upper_bound && !route->is_error_shell;
}

static fsvg_status rename_routes(fsvg_bundle *baseline, const fsvg_bundle *build,
                                 const fsvg_intern *routes, fsvg_arena *scratch)
{
    size_t found = 0;
    bool *is_found;
    FSVG_TRY(FSVG_ALLOC(scratch, is_found, routes->texts.len));
    for (size_t i = 0; i < baseline->routes.len; i++) {
        fsvg_route *page = &baseline->routes.items[i];
        uint32_t id;
        FSVG_TRY(find_route(routes, page->name, scratch, &id));
        /* A page that loads nothing was misread. */
        if (id == FSVG_NONE || is_found[id] || page->modules.len == 0 ||
            !was_read_whole(build, &build->routes.items[id]))
            continue;
        is_found[id] = true;
        found++;
        FSVG_TRY(fsvg_arena_copy(&baseline->arena, routes->texts.items[id], &page->name));
    }
    baseline->lacks_routes = found < routes->texts.len;
    return FSVG_OK;
}

static fsvg_str top_folder(const fsvg_module *module)
{
    fsvg_split parts = fsvg_str_split(module->name, '/');
    return parts.found ? parts.before : FSVG_STR("");
}

/* Emptied and not removed, since routes refer to modules by index. */
static fsvg_status empty_server_code(fsvg_bundle *baseline, const fsvg_bundle *build,
                                     fsvg_arena *scratch)
{
    fsvg_intern folders = {0};
    for (uint32_t i = 0, id; i < build->modules.len; i++)
        FSVG_TRY(fsvg_intern_add(scratch, &folders, top_folder(&build->modules.items[i]), &id));
    for (size_t i = 0; i < baseline->modules.len; i++) {
        fsvg_module *module = &baseline->modules.items[i];
        bool is_on_a_page = module->use == FSVG_USE_LOADED && module->routes.len > 0;
        if (is_on_a_page || fsvg_intern_find(&folders, top_folder(module)) != FSVG_NONE)
            continue;
        module->size = (fsvg_sizes){0};
        module->sources.len = 0;
    }
    return FSVG_OK;
}

/* Nothing says how the missing routes loaded a file, so it is taken to have been as it is now. */
static fsvg_status copy_uses(fsvg_bundle *baseline, const fsvg_bundle *build, fsvg_arena *scratch)
{
    uint32_t *earlier;
    FSVG_TRY(FSVG_ALLOC(scratch, earlier, build->modules.len));
    FSVG_TRY(fsvg_pair_modules(baseline, build, earlier));
    for (size_t i = 0; i < baseline->modules.len; i++)
        baseline->modules.items[i].use = FSVG_MIN(baseline->modules.items[i].use, FSVG_USE_LAZY);
    for (size_t i = 0; i < build->modules.len; i++)
        if (earlier[i] != FSVG_NONE)
            baseline->modules.items[earlier[i]].use = build->modules.items[i].use;
    return FSVG_OK;
}

static fsvg_status upgrade(fsvg_bundle *baseline, const fsvg_bundle *build, fsvg_arena *scratch)
{
    fsvg_intern routes = {0};
    for (uint32_t i = 0, id; i < build->routes.len; i++)
        FSVG_TRY(fsvg_intern_add(scratch, &routes, build->routes.items[i].name, &id));
    /* It names routes as we do, as for a static site. */
    for (size_t i = 0; i < baseline->routes.len; i++)
        if (fsvg_intern_find(&routes, baseline->routes.items[i].name) != FSVG_NONE)
            return FSVG_OK;
    FSVG_TRY(rename_routes(baseline, build, &routes, scratch));
    FSVG_TRY(empty_server_code(baseline, build, scratch));
    return baseline->lacks_routes ? copy_uses(baseline, build, scratch) : FSVG_OK;
}

fsvg_status fsvg_upgrade_baseline(fsvg_bundle *baseline, const fsvg_bundle *build)
{
    if (!baseline->lacks_lazy_entries || !build->framework)
        return FSVG_OK;
    fsvg_arena scratch = {0};
    fsvg_status status = upgrade(baseline, build, &scratch);
    fsvg_arena_free(&scratch);
    return status;
}
