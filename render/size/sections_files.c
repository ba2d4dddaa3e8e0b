/* The tables of what a browser loads: routes, lazy entries, modules and assets. */
#include "render/size/fillers.h"

#include "render/size/words.h"

#include <math.h>

static fsvg_status caption_routes(fsvg_size_section *section, bool has_bound)
{
    const fsvg_size_summary *summary = section->view->summary;
    fsvg_output text = fsvg_output_to_memory(section->table.arena);
    fsvg_str caption;
    if (summary->routes.len > 1)
        fsvg_put(&text, " What each loads at start. A file that n routes load counts 1/n toward "
                        "the share of each.");
    if (has_bound)
        fsvg_put(&text, " With ≤, it depends on what the server renders, and all that the route "
                        "may load is counted.");
    if (!fsvg_is_empty(&summary->widely_lazy))
        fsvg_put_format(&text, " Lazy leaves out %s that more than %d routes can load later.",
                        fsvg_size_text(summary, summary->widely_lazy.in[summary->transfer]).text,
                        FSVG_FEW_ROUTES);
    FSVG_TRY(fsvg_output_text(&text, &caption));
    section->caption = caption.len > 0 ? caption.ptr + 1 : NULL;
    return FSVG_OK;
}

/* The name of a route with a map leads to that map; any other is itself where links lead. */
static void anchor(fsvg_table_cell *name, const char *id)
{
    bool has_map = id && fsvg_str_starts(fsvg_str_of(id), FSVG_MAP_ID_PREFIX);
    *(has_map ? &name->link : &name->id) = id;
}

static void add_route(fsvg_size_section *section, const fsvg_route_summary *route, bool is_bound)
{
    const fsvg_size_summary *summary = section->view->summary;
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (summary->has[metric])
            fsvg_table_print(&section->table, "%s%s", is_bound ? "≤ " : "",
                             fsvg_size_text(summary, route->size.in[metric]).text);
    for (int metric = (int)summary->transfer; metric >= 0; metric--)
        for (int kind = 0; kind < FSVG_MODULE_OTHER; kind++)
            fsvg_section_size(section, route->by_kind[kind].in[metric]);
    fsvg_section_size(section, summary->routes.len > 1 ? llround(route->share) : 0);
    fsvg_section_size(section, route->lazy_size.in[summary->transfer]);
}

fsvg_status fsvg_fill_routes(fsvg_size_section *section)
{
    static const char *const titles[FSVG_MODULE_OTHER][2] = {
        {"JS raw", "JS gzip"}, {"CSS raw", "CSS gzip"}, {"Wasm raw", "Wasm gzip"}};
    enum {
        MOST_IN_MARKDOWN = 50 /* a comment on a pull request has a limit */
    };
    const fsvg_size_view *view = section->view;
    const fsvg_size_summary *summary = view->summary;
    bool has_bound = false;
    if (view->report->top == 0 && view->notation != FSVG_HTML)
        section->most_rows = view->notation == FSVG_TEXT ? SIZE_MAX : MOST_IN_MARKDOWN;
    fsvg_section_column(section, "Route", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    /* Gzip comes first, as a narrow terminal loses columns from the right. */
    for (int metric = (int)summary->transfer; metric >= 0; metric--)
        for (size_t kind = 0; kind < FSVG_COUNT(titles); kind++)
            fsvg_section_column(section, titles[kind][metric], FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Share", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Lazy", FSVG_COLUMN_NUMBER, true);
    for (size_t i = 0; i < summary->routes.len; i++) {
        const fsvg_route_summary *route = &summary->routes.items[i];
        bool is_bound = summary->bundle->routes.items[route->id].is_upper_bound;
        fsvg_table_cell *name = fsvg_section_row(section, route->name, 0);
        if (!name)
            continue;
        anchor(name, fsvg_id_among(view->route_ids, route->id));
        add_route(section, route, is_bound);
        has_bound |= is_bound;
    }
    return caption_routes(section, has_bound);
}

static void add_loaders(fsvg_size_section *section, fsvg_ids routes, bool is_widely_lazy)
{
    if (routes.len == 0 && is_widely_lazy)
        fsvg_table_print(&section->table, "more than %d routes", FSVG_FEW_ROUTES);
    else
        fsvg_section_routes(section, routes);
}

fsvg_status fsvg_fill_entries(fsvg_size_section *section)
{
    const fsvg_size_view *view = section->view;
    const fsvg_size_summary *summary = view->summary;
    section->caption = "What opening each adds to its route, with its imports and CSS.";
    fsvg_section_column(section, "Entry", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Files", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Packages", FSVG_COLUMN_TEXT, true);
    fsvg_section_column(section, "Opened from", FSVG_COLUMN_TEXT, true);
    for (size_t i = 0; i < summary->entries.len; i++) {
        const fsvg_route_summary *entry = &summary->entries.items[i];
        fsvg_table_cell *name = fsvg_section_row(section, fsvg_short_source_name(entry->name), 0);
        fsvg_package_parts packages;
        if (!name)
            continue;
        anchor(name, fsvg_id_among(view->entry_ids, entry->id));
        fsvg_section_sizes(section, &entry->size);
        fsvg_section_count(section, entry->modules.len);
        FSVG_TRY(fsvg_sum_packages(summary, entry->modules, section->table.arena, &packages));
        fsvg_section_packages(section, packages);
        add_loaders(section, summary->bundle->lazy_entries.items[entry->id].routes, true);
    }
    return FSVG_OK;
}

static fsvg_status fill_modules(fsvg_size_section *section, fsvg_ids modules)
{
    const fsvg_size_view *view = section->view;
    const fsvg_size_summary *summary = view->summary;
    fsvg_section_column(section, "Module", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Routes", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Loaded by", FSVG_COLUMN_TEXT, true);
    if (view->notation == FSVG_HTML)
        fsvg_section_column(section, "Packages", FSVG_COLUMN_TEXT, true);
    for (size_t i = 0; i < modules.len; i++) {
        const fsvg_module *module = &summary->bundle->modules.items[modules.items[i]];
        fsvg_table_cell *name =
            fsvg_section_row(section, module->name, module->size.in[summary->metric]);
        if (!name)
            continue;
        name->id = fsvg_id_among(view->module_ids, modules.items[i]);
        fsvg_section_sizes(section, &module->size);
        fsvg_section_count(section, module->routes.len);
        if (module->use == FSVG_USE_UNTRACED)
            fsvg_table_add(&section->table, FSVG_STR("untraced"));
        else
            add_loaders(section, module->routes, module->is_widely_lazy);
        if (view->notation == FSVG_HTML)
            fsvg_section_packages(section, summary->packages_in[modules.items[i]]);
    }
    return FSVG_OK;
}

fsvg_status fsvg_fill_loaded(fsvg_size_section *section)
{
    const fsvg_size_summary *summary = section->view->summary;
    return fsvg_is_one_file(summary) ? FSVG_OK : fill_modules(section, summary->loaded);
}

fsvg_status fsvg_fill_lazy(fsvg_size_section *section)
{
    return fill_modules(section, section->view->summary->lazy);
}

fsvg_status fsvg_fill_unused(fsvg_size_section *section)
{
    return fill_modules(section, section->view->summary->unused);
}

fsvg_status fsvg_fill_assets(fsvg_size_section *section)
{
    const fsvg_size_summary *summary = section->view->summary;
    section->caption = "Images and fonts that pages and stylesheets name. They are in no total, "
                       "and a browser fetches only those that it needs.";
    fsvg_section_column(section, "Asset", FSVG_COLUMN_CODE, false);
    fsvg_section_column(section, "Size", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "Named by", FSVG_COLUMN_TEXT, true);
    for (size_t i = 0; i < summary->assets.len; i++) {
        const fsvg_asset *asset = &summary->bundle->assets.items[summary->assets.items[i]];
        if (!fsvg_section_row(section, asset->name, asset->raw))
            continue;
        fsvg_section_size(section, asset->raw);
        fsvg_section_routes(section, asset->routes);
    }
    return FSVG_OK;
}
