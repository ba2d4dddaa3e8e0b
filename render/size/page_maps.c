#include "render/size/page_maps.h"

#include "analyze/size/ranking.h"
#include "render/document/widgets.h"
#include "render/size/map.h"
#include "render/size/sentences.h"
#include "render/size/words.h"

#include <stdlib.h>

enum {
    MOST_ROUTE_MAPS = 50,
    OPEN_ROUTE_MAPS = 4,
    MOST_LISTED = 8, /* files, and packages, under a route's map */
    /* Cells on all the screens of a map. */
    FIRST_MAP_CELLS = 6000,
    LAZY_MAP_CELLS = 2500,
    ROUTE_MAP_CELLS = 5000, /* among them all */
    WIDE = 1200,
    NARROW = 356, /* what a phone leaves */
};

typedef struct map_place {
    const char *id, *title;
    fsvg_str name; /* of its root; empty for the report's */
    size_t width, height, cells;
    const char *table; /* that lists its modules */
} map_place;

static void put_legend(fsvg_output *out, fsvg_legend legend)
{
    fsvg_html_share shares[16];
    size_t count = FSVG_MIN(legend.len, FSVG_COUNT(shares));
    for (size_t i = 0; i < count; i++)
        shares[i] =
            (fsvg_html_share){.name = legend.items[i].label, .color = legend.items[i].color};
    if (count > 1)
        fsvg_html_legend(out, shares, count);
}

/* The first of two tables that the page has; failing both, the first map. */
static const char *either_table(const fsvg_page_maps *maps, const char *first, const char *second)
{
    const char *found = "map";
    for (size_t i = 0; i < maps->sections->len; i++) {
        const char *id = maps->sections->items[i].id;
        if (strcmp(id, first) == 0)
            return id;
        found = strcmp(id, second) == 0 ? id : found;
    }
    return found;
}

/* A weightless map is left out. `legend` may be NULL. */
static fsvg_status draw(const fsvg_page_maps *maps, fsvg_size_tree_plan plan, map_place place,
                        fsvg_arena *arena, fsvg_output *out, fsvg_output *legend)
{
    fsvg_picture picture = *maps->page->picture;
    fsvg_size_map map;
    picture.layout = picture.layout == FSVG_LAYOUT_DEFAULT ? FSVG_LAYOUT_TREEMAP : picture.layout;
    picture.width = place.width;
    picture.image_height = place.height;
    picture.title = place.title;
    picture.max_bytes = 0;
    FSVG_TRY(fsvg_prepare_size_map(maps->view->report, plan, &picture, arena, &map));
    if (map.sizes.tree.total[FSVG_ROOT] == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_place_size_map(&map, either_table(maps, place.table, "contents"),
                                 either_table(maps, "sources", "contents"), arena));
    map.graph.id = place.id;
    map.graph.root_name = place.name.len > 0 ? place.name : map.graph.root_name;
    map.graph.max_cells =
        FSVG_MIN(fsvg_scaled(maps->page, FSVG_MOST_MAP_CELLS, 3), FSVG_MAX(place.cells / 3, 3));
    map.graph.max_frames =
        fsvg_scaled(maps->page, fsvg_scaled(maps->page, place.cells, 0), 0) + map.graph.max_cells;
    map.graph.stylesheet = maps->page->sheet;
    FSVG_TRY(fsvg_write_graph(&map.graph, out, NULL, maps->err));
    fsvg_legend_entry steps[FSVG_CHANGE_STEPS];
    if (legend)
        put_legend(legend, plan.earlier_modules ? fsvg_change_legend(picture.negate, steps)
                                                : map.graph.legend);
    return FSVG_OK;
}

static fsvg_status put_map(const fsvg_page_maps *maps, fsvg_size_tree_plan plan, map_place place,
                           const char *attributes, fsvg_output *out, fsvg_output *legend)
{
    fsvg_arena arena = {0};
    fsvg_put_format(out, "<div %s>", attributes);
    fsvg_status status = draw(maps, plan, place, &arena, out, legend);
    fsvg_put(out, "</div>\n");
    fsvg_arena_free(&arena);
    return status;
}

/* Cells are laid out for one width, so a phone gets a map of its own. */
static fsvg_status put_wide_map(const fsvg_page_maps *maps, fsvg_size_tree_plan plan,
                                map_place place, fsvg_output *out)
{
    const fsvg_picture *picture = maps->page->picture;
    fsvg_output legend = fsvg_output_to_memory(out->arena);
    fsvg_str text;
    place.width = picture->width ? picture->width : WIDE;
    place.height = picture->image_height ? picture->image_height : place.height;
    FSVG_TRY(put_map(maps, plan, place, "class=\"graph wide\"", out, &legend));
    FSVG_TRY(fsvg_arena_print(out->arena, &text, "narrow-%s", place.id));
    place.id = text.ptr;
    place.width = NARROW;
    place.cells /= 5;
    FSVG_TRY(put_map(maps, plan, place, "class=\"graph narrow\" hidden", out, NULL));
    FSVG_TRY(fsvg_output_text(&legend, &text));
    fsvg_put_str(out, text);
    return FSVG_OK;
}

fsvg_status fsvg_add_first_map(const fsvg_page_maps *maps)
{
    const fsvg_size_view *view = maps->view;
    const fsvg_size_comparison *comparison = view->comparison;
    fsvg_output figure = fsvg_output_to_memory(view->document->arena);
    fsvg_size_tree_plan plan = {
        .modules = view->summary->loaded,
        .earlier_modules = comparison->has_baseline ? &comparison->before->loaded : NULL,
    };
    map_place place = {"map-", "Modules by size", {0}, 0, 520, FIRST_MAP_CELLS, "modules"};
    FSVG_TRY(put_wide_map(maps, plan, place, &figure));
    fsvg_document_section(view->document, "map",
                          view->summary->routes.len > 0 ? "Loaded at start" : "Map");
    fsvg_document_print(view->document, FSVG_BLOCK_CAPTION,
                        "Areas are %s sizes%s. Point at a cell for its details, and click to look "
                        "inside.",
                        fsvg_size_metric_name(comparison->metric),
                        comparison->has_baseline ? ", before or after, whichever is more" : "");
    fsvg_document_figure(view->document, &figure);
    fsvg_tell_left_out(view);
    fsvg_document_end(view->document);
    return FSVG_OK;
}

fsvg_status fsvg_put_lazy_map(const fsvg_page_maps *maps, fsvg_output *out)
{
    const fsvg_size_comparison *comparison = maps->view->comparison;
    fsvg_size_tree_plan plan = {
        .modules = comparison->after->lazy,
        .earlier_modules = comparison->has_baseline ? &comparison->before->lazy : NULL,
    };
    map_place place = {"lazy-", "Lazy files", FSVG_STR("lazy"), 0, 340, LAZY_MAP_CELLS, "lazy"};
    return put_wide_map(maps, plan, place, out);
}

static const fsvg_route_summary *route_in(const fsvg_size_summary *side, fsvg_scope scope,
                                          uint32_t index)
{
    return scope == FSVG_SCOPE_ROUTE ? &side->routes.items[index] : &side->entries.items[index];
}

static bool has_changed(const fsvg_size_comparison *comparison, const fsvg_size_change *route)
{
    return fsvg_is_change(comparison, route) && !fsvg_is_slight(comparison, route);
}

static fsvg_rank rank_route(const void *context, const void *item)
{
    const fsvg_size_comparison *comparison = context;
    const fsvg_size_change *route = *(const fsvg_size_change *const *)item;
    int64_t weight = route->after.in[comparison->metric];
    if (has_changed(comparison, route))
        weight = 4 * FSVG_MAX_BUNDLE_BYTES + llabs(fsvg_growth_of(comparison, route));
    else if (route->scope == FSVG_SCOPE_ROUTE)
        weight += 2 * FSVG_MAX_BUNDLE_BYTES;
    return (fsvg_rank){weight, route->name};
}

static const char **id_of(const fsvg_size_view *view, const fsvg_size_change *route)
{
    uint32_t id = route_in(view->summary, route->scope, route->is)->id;
    return route->scope == FSVG_SCOPE_ROUTE ? &view->route_ids[id] : &view->entry_ids[id];
}

fsvg_status fsvg_choose_route_maps(fsvg_page_maps *maps)
{
    const fsvg_size_view *view = maps->view;
    fsvg_arena *arena = view->document->arena;
    /* The first map is that of a sole route. */
    fsvg_scope first = view->summary->routes.len > 1 ? FSVG_SCOPE_ROUTE : FSVG_SCOPE_LAZY;
    for (fsvg_scope scope = first; scope <= FSVG_SCOPE_LAZY; scope++) {
        const fsvg_size_changes *routes = &view->comparison->in[scope];
        for (size_t i = 0; i < routes->len; i++)
            if (!fsvg_is_empty(&routes->items[i].after))
                FSVG_TRY(FSVG_PUSH(arena, maps->routes, &routes->items[i]));
    }
    FSVG_TRY(FSVG_RANK(maps->routes, rank_route, view->comparison));
    size_t count = FSVG_MIN(maps->routes.len, fsvg_scaled(maps->page, MOST_ROUTE_MAPS, 0));
    maps->without_map = maps->routes.len - count;
    maps->routes.len = count;
    for (size_t i = 0; i < count; i++) {
        fsvg_str id;
        FSVG_TRY(fsvg_arena_print(arena, &id, FSVG_MAP_ID_PREFIX "%zu", i + 1));
        *id_of(view, maps->routes.items[i]) = id.ptr;
    }
    return FSVG_OK;
}

static void list_name(const fsvg_size_view *view, size_t index, fsvg_str name, const char *link,
                      int64_t bytes)
{
    fsvg_document_append(view->document, "%s", index > 0 ? ", " : "");
    fsvg_document_phrase(view->document, (fsvg_phrase){.text = name, .link = link});
    fsvg_document_append(view->document, " (%s)", fsvg_size_text(view->summary, bytes).text);
}

static void end_list(const fsvg_size_view *view, size_t count, int64_t rest)
{
    if (count > MOST_LISTED)
        fsvg_document_append(view->document, " and %zu more (%s)", count - MOST_LISTED,
                             fsvg_size_text(view->summary, rest).text);
    fsvg_document_append(view->document, ".");
}

static fsvg_status list_contents(const fsvg_size_view *view, fsvg_ids modules)
{
    const fsvg_size_summary *summary = view->summary;
    fsvg_package_parts parts;
    int64_t rest = 0;
    fsvg_document_add(view->document, FSVG_BLOCK_CAPTION, FSVG_STR("Files: "));
    for (size_t i = 0; i < modules.len; i++) {
        const fsvg_module *module = &summary->bundle->modules.items[modules.items[i]];
        if (i < MOST_LISTED)
            list_name(view, i, fsvg_str_split_last(module->name, '/').after,
                      view->module_ids[modules.items[i]], module->size.in[summary->metric]);
        else
            rest += module->size.in[summary->metric];
    }
    end_list(view, modules.len, rest);
    FSVG_TRY(fsvg_sum_packages(summary, modules, view->document->arena, &parts));
    if (parts.len == 0)
        return FSVG_OK;
    rest = 0;
    fsvg_document_add(view->document, FSVG_BLOCK_CAPTION, FSVG_STR("Packages: "));
    for (size_t i = 0; i < parts.len; i++) {
        fsvg_package_part part = parts.items[i];
        if (i < MOST_LISTED)
            list_name(view, i, summary->packages.items[part.package].name,
                      view->package_ids[part.package], part.bytes);
        else
            rest += part.bytes;
    }
    end_list(view, parts.len, rest);
    return FSVG_OK;
}

static void add_map_title(const fsvg_size_view *view, const fsvg_size_change *route, bool is_open)
{
    const fsvg_size_summary *summary = view->summary;
    int64_t growth = fsvg_growth_of(view->comparison, route);
    fsvg_document_add(view->document, FSVG_BLOCK_DETAILS, FSVG_STR(""));
    fsvg_document_set_open(view->document, is_open);
    fsvg_document_phrase(view->document,
                         (fsvg_phrase){.text = route->name, .tone = FSVG_TONE_STRONG});
    fsvg_document_append(view->document, " %s%s ", route->scope == FSVG_SCOPE_LAZY ? "adds " : "",
                         fsvg_size_text(summary, route->after.in[summary->metric]).text);
    if (has_changed(view->comparison, route))
        fsvg_document_phrase(
            view->document,
            (fsvg_phrase){.text = fsvg_str_of(fsvg_size_change_text(summary, growth).text),
                          .tone = fsvg_tone_of_change(growth)});
}

static fsvg_status add_route_map(const fsvg_page_maps *maps, size_t index)
{
    const fsvg_size_view *view = maps->view;
    const fsvg_size_change *route = maps->routes.items[index];
    fsvg_arena *arena = view->document->arena;
    fsvg_ids none = {0};
    fsvg_size_tree_plan plan = {.modules =
                                    route_in(view->summary, route->scope, route->is)->modules};
    if (fsvg_is_comparable(view->comparison, route))
        plan.earlier_modules =
            route->was == FSVG_NONE
                ? &none
                : &route_in(view->comparison->before, route->scope, route->was)->modules;
    fsvg_output figure = fsvg_output_to_memory(arena);
    fsvg_str id, title, attributes;
    FSVG_TRY(fsvg_arena_print(arena, &id, "%s-", *id_of(view, route)));
    FSVG_TRY(fsvg_arena_print(arena, &title, "The files of %s", route->name.ptr));
    /* A link to something inside closed details opens them. */
    FSVG_TRY(
        fsvg_arena_print(arena, &attributes, "class=\"graph\" id=\"%s\"", *id_of(view, route)));
    fsvg_short_text files = fsvg_count_text(plan.modules.len, "file");
    map_place place = {id.ptr,
                       title.ptr,
                       fsvg_str_of(files.text),
                       WIDE * 3 / 8,
                       280,
                       ROUTE_MAP_CELLS / FSVG_MAX(maps->routes.len, 5),
                       route->scope == FSVG_SCOPE_LAZY ? "lazy" : "modules"};
    FSVG_TRY(put_map(maps, plan, place, attributes.ptr, &figure, NULL));
    add_map_title(view, route, index < OPEN_ROUTE_MAPS);
    fsvg_document_figure(view->document, &figure);
    FSVG_TRY(list_contents(view, plan.modules));
    fsvg_document_end(view->document);
    return FSVG_OK;
}

const char *fsvg_route_maps_title(const fsvg_page_maps *maps)
{
    if (maps->routes.len + maps->without_map == 0)
        return NULL;
    return maps->view->summary->routes.len > 1 ? "Maps of routes" : "Maps of lazy entries";
}

fsvg_status fsvg_add_route_maps(const fsvg_page_maps *maps)
{
    const fsvg_size_view *view = maps->view;
    if (!fsvg_route_maps_title(maps))
        return FSVG_OK;
    fsvg_document_section(view->document, "route-maps", fsvg_route_maps_title(maps));
    if (maps->without_map > 0)
        fsvg_document_print(
            view->document, FSVG_BLOCK_CAPTION, "%s have a map; %s more have none.",
            view->comparison->has_baseline ? "Those that changed most, and then the largest,"
                                           : "The largest",
            fsvg_decimal_grouped((fsvg_decimal){(int64_t)maps->without_map, 0}).text);
    for (size_t i = 0; i < maps->routes.len; i++)
        FSVG_TRY(add_route_map(maps, i));
    fsvg_document_end(view->document);
    return FSVG_OK;
}
