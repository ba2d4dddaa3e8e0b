#include "render/size/map.h"

#include "model/quantity.h"
#include "render/color/palette.h"
#include "render/size/words.h"

enum {
    PACKAGE_ENTRY = FSVG_MODULE_KINDS,
    UNOWNED_ENTRY,
    ENTRIES,
    MOST_ROUTES = 8, /* in a tooltip */
};

static fsvg_legend_entry legend_entry(size_t entry)
{
    static const fsvg_legend_entry entries[ENTRIES] = {
        {0xf6cf7a, {"JavaScript", 10}},  {0x9cc9ee, {"CSS", 3}},
        {0xc9b3ea, {"WebAssembly", 11}}, {0xe9b9a6, {"Other", 5}},
        {0x9fd6b8, {"Packages", 8}},     {FSVG_NEUTRAL, {"No owner", 8}},
    };
    return entries[entry];
}

static size_t entry_of(const fsvg_size_map *map, uint32_t node)
{
    const fsvg_tree *tree = &map->sizes.tree;
    const fsvg_size_node *info = &map->sizes.nodes[node];
    /* A folder may have brackets too, as in app/[slug]/page.js. */
    bool is_leaf = !info->is_module && tree->self[node] == tree->total[node];
    if (info->module == FSVG_NONE ||
        (is_leaf && fsvg_is_bracketed(fsvg_frame_name(tree->frames, tree->frame[node]))))
        return UNOWNED_ENTRY;
    if (info->package != FSVG_NONE)
        return PACKAGE_ENTRY;
    return map->report->summary->bundle->modules.items[info->module].kind;
}

/* A web build is coloured by kind of file; anything else by its largest divisions. */
static void fill_by_kind(fsvg_size_map *map, fsvg_ids modules)
{
    static const fsvg_color greens[] = {0x9fd6b8, 0xbfdf9f, 0x8ed3cf, 0x8fcb98, 0xb5e2d4};
    const fsvg_tree *tree = &map->sizes.tree;
    const fsvg_bundle *bundle = map->report->summary->bundle;
    bool is_web = bundle->routes.len > 0, is_used[ENTRIES] = {false};
    for (size_t i = 0; i < modules.len; i++)
        is_web |= fsvg_is_bundled(&bundle->modules.items[modules.items[i]]);
    map->fills[FSVG_ROOT] = FSVG_NEUTRAL;
    size_t divisions = 0;
    for (uint32_t node = 1; node < tree->count; node++) {
        size_t entry = entry_of(map, node);
        uint32_t parent = tree->parent[node];
        is_used[entry] = true;
        if (is_web && entry == PACKAGE_ENTRY)
            map->fills[node] = greens[map->sizes.nodes[node].package % FSVG_COUNT(greens)];
        else if (is_web || entry == UNOWNED_ENTRY)
            map->fills[node] = legend_entry(entry).color;
        else if (parent == FSVG_ROOT || tree->total[parent] > tree->total[FSVG_ROOT] / 2)
            map->fills[node] = fsvg_category_color(divisions++);
        else
            map->fills[node] = map->fills[parent];
    }
    for (size_t entry = 0; is_web && entry < ENTRIES; entry++)
        if (is_used[entry])
            map->legend[map->graph.legend.len++] = legend_entry(entry);
}

static void fill_by_package(fsvg_size_map *map)
{
    const fsvg_size_summary *summary = map->report->summary;
    map->graph.legend.len = FSVG_MIN(summary->packages.len, FSVG_CATEGORY_COUNT);
    for (size_t i = 0; i < map->graph.legend.len; i++)
        map->legend[i] =
            (fsvg_legend_entry){fsvg_category_color(i), summary->packages.items[i].name};
    for (size_t node = 0; node < map->sizes.tree.count; node++) {
        uint32_t package = map->sizes.nodes[node].package;
        map->fills[node] =
            package < FSVG_CATEGORY_COUNT ? fsvg_category_color(package) : FSVG_NEUTRAL;
    }
}

/* A package, or a source outside any: what a module is best described by. */
static bool is_highlight(const fsvg_size_map *map, uint32_t node)
{
    const fsvg_size_node *info = &map->sizes.nodes[node];
    const fsvg_size_node *parent = &map->sizes.nodes[map->sizes.tree.parent[node]];
    if (info->module == FSVG_NONE || parent->package != FSVG_NONE || parent->source != FSVG_NONE)
        return false;
    const fsvg_tree *tree = &map->sizes.tree;
    if (entry_of(map, node) == UNOWNED_ENTRY)
        return tree->total[node] > tree->total[tree->parent[node]] / 4;
    return info->package != FSVG_NONE || info->source != FSVG_NONE;
}

static void highlight(fsvg_size_map *map, uint32_t whole, uint32_t part)
{
    const int64_t *total = map->sizes.tree.total;
    uint32_t *list = map->highlights[whole];
    for (size_t i = 0; i < FSVG_MOST_HIGHLIGHTS && part != FSVG_ROOT; i++) {
        uint32_t holder = list[i];
        if (holder == FSVG_ROOT || total[part] > total[holder]) {
            list[i] = part;
            part = holder;
        }
    }
}

static fsvg_division division_of(const fsvg_size_map *map, uint32_t node)
{
    uint32_t module = map->sizes.nodes[node].module;
    return module == FSVG_NONE ? FSVG_BY_PATH
                               : map->report->summary->bundle->modules.items[module].division;
}

static bool is_file(const fsvg_size_map *map, uint32_t node)
{
    const fsvg_size_node *info = &map->sizes.nodes[node];
    if (division_of(map, node) != FSVG_BY_FILE)
        return map->sizes.tree.self[node] > 0;
    return info->source != FSVG_NONE && fsvg_source_at(map->report->summary->bundle,
                                                       (fsvg_source_id){info->module, info->source})
                                            ->is_file;
}

/* A package is described by its files. */
static fsvg_status choose_highlights(fsvg_size_map *map, fsvg_arena *arena)
{
    const fsvg_tree *tree = &map->sizes.tree;
    const fsvg_size_node *nodes = map->sizes.nodes;
    uint32_t *wholes; /* by node: the nearest module or package that it is, or is in */
    FSVG_TRY(FSVG_ALLOC(arena, map->highlights, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, wholes, tree->count));
    for (uint32_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        bool is_in_package = nodes[parent].package != FSVG_NONE;
        bool is_whole =
            nodes[node].is_module || (nodes[node].package != FSVG_NONE && !is_in_package);
        wholes[node] = is_whole ? node : wholes[parent];
        if (tree->total[node] > 0 && (is_in_package ? is_file(map, node) : is_highlight(map, node)))
            highlight(map, wholes[parent], node);
    }
    return FSVG_OK;
}

/* A hashed name says little, so a closed cell lists the largest things in it. */
static void caption(void *context, const fsvg_tree *tree, uint32_t node, fsvg_output *text)
{
    const uint32_t *parts = ((const fsvg_size_map *)context)->highlights[node];
    for (size_t i = 0; i < FSVG_MOST_HIGHLIGHTS && parts[i] != FSVG_ROOT; i++) {
        if (tree->total[parts[i]] < tree->total[node] / 100)
            break;
        fsvg_put_format(text, "%s%s%% ", i > 0 ? "\n" : "",
                        fsvg_percent_text(tree->total[parts[i]], tree->total[node], 0).text);
        fsvg_put_str(text, fsvg_frame_name(tree->frames, tree->frame[parts[i]]));
    }
}

static fsvg_color fill(void *context, const fsvg_tree *tree, uint32_t node)
{
    (void)tree;
    return ((const fsvg_size_map *)context)->fills[node];
}

static fsvg_short_text quantity(void *context, int64_t weight)
{
    return fsvg_size_text(((const fsvg_size_map *)context)->report->summary, weight);
}

/* What one side of this map lacks may be elsewhere in that build. */
static const char *move(void *context, uint32_t node)
{
    const fsvg_size_tree *sizes = &((const fsvg_size_map *)context)->sizes;
    const int64_t *moved = sizes->nodes[node].moved;
    if ((sizes->tree.before_total[node] == 0) == (sizes->tree.total[node] == 0))
        return NULL;
    fsvg_move most = FSVG_MOVE_NEW;
    for (fsvg_move other = 0; other < FSVG_MOVES; other++)
        most = moved[other] > moved[most] ? other : most;
    if (most == FSVG_MOVE_NONE)
        return sizes->tree.total[node] == 0 ? "now elsewhere" : "new here";
    return most > FSVG_MOVE_REMOVED ? fsvg_move_name(most) : NULL;
}

static const char *others_link(void *context, uint32_t parent)
{
    const fsvg_size_map *map = context;
    return map->sizes.nodes[parent].module == FSVG_NONE ? map->module_table : map->source_table;
}

static void put_source_facts(const fsvg_size_summary *summary, const fsvg_source *source,
                             fsvg_output *text)
{
    if (source->saved_if_removed > 0)
        fsvg_put_format(text, "\nRemoving it saves an estimated %s gzip",
                        fsvg_size_text(summary, source->saved_if_removed).text);
    if (source->provenance && source->provenance->importer) {
        fsvg_put(text, "\nImported by ");
        fsvg_put_import_chain(text, source->provenance, 4);
    }
}

static void tooltip(void *context, const fsvg_tree *tree, uint32_t node, fsvg_output *text)
{
    const fsvg_size_map *map = context;
    const fsvg_size_summary *summary = map->report->summary;
    const fsvg_size_node *info = &map->sizes.nodes[node];
    const fsvg_module *module =
        info->module == FSVG_NONE ? NULL : &summary->bundle->modules.items[info->module];
    const fsvg_source *source =
        module && info->source != FSVG_NONE ? &module->sources.items[info->source] : NULL;
    fsvg_str name = source ? source->name : fsvg_frame_name(tree->frames, tree->frame[node]);
    fsvg_put_str(text, node == FSVG_ROOT ? map->graph.root_name : name);
    fsvg_put_format(text, "\n%s (%s%%)", fsvg_sizes_text(summary, &info->size).text,
                    fsvg_percent_text(tree->total[node], tree->total[FSVG_ROOT], 1).text);
    if (tree->before_total && tree->before_total[node] != tree->total[node]) {
        int64_t before = tree->before_total[node], after = tree->total[node];
        const char *moved = move(context, node);
        fsvg_put_format(text, "\n%s since the baseline (%s)",
                        fsvg_size_change_text(summary, after - before).text,
                        moved ? moved : fsvg_growth_text(before, after).text);
    }
    if (source)
        put_source_facts(summary, source, text);
    /* A treemap draws a module and its only part as one cell. */
    if (!module ||
        (!info->is_module && (map->sizes.nodes[FSVG_ROOT].is_module ||
                              info->size.in[summary->metric] != module->size.in[summary->metric])))
        return;
    if (!info->is_module) {
        fsvg_put(text, "\nAll of ");
        fsvg_put_str(text, module->name);
    }
    if (module->use == FSVG_USE_UNTRACED)
        fsvg_put(text, "\nUntraced: its name is built at run time");
    if (module->routes.len > 0)
        fsvg_put(text, module->use == FSVG_USE_LAZY ? "\nLoaded lazily by " : "\nLoaded by ");
    fsvg_put_route_names(text, summary->bundle, module->routes, MOST_ROUTES);
}

fsvg_status fsvg_prepare_size_map(const fsvg_size_report *report, fsvg_size_tree_plan plan,
                                  const fsvg_picture *picture, fsvg_arena *arena,
                                  fsvg_size_map *map)
{
    *map = (fsvg_size_map){.report = report};
    plan.comparison = &report->comparison;
    FSVG_TRY(fsvg_grow_size_tree(&plan, arena, &map->sizes));
    const fsvg_size_node *root = &map->sizes.nodes[FSVG_ROOT];
    bool is_one_module = root->is_module && root->module != FSVG_NONE;
    map->graph = (fsvg_graph){
        .tree = &map->sizes.tree,
        .picture = picture,
        .root_name = is_one_module ? report->summary->bundle->modules.items[root->module].name
                                   : report->name,
        .path_separator = "/",
        .max_cells = FSVG_MOST_MAP_CELLS,
        .hooks = {.context = map,
                  .move = move,
                  .tooltip = tooltip,
                  .caption = caption,
                  .quantity = quantity},
    };
    FSVG_TRY(choose_highlights(map, arena));
    fsvg_palette palette = picture->palette;
    bool is_default = palette == FSVG_PALETTE_DEFAULT && !picture->color_by_width &&
                      fsvg_picture_palette(picture) == FSVG_PALETTE_WARM;
    if (plan.earlier_modules ||
        (!is_default && palette != FSVG_PALETTE_ORIGIN && palette != FSVG_PALETTE_PACKAGE))
        return FSVG_OK;
    map->graph.hooks.fill = fill;
    map->graph.legend.items = map->legend;
    FSVG_TRY(FSVG_ALLOC(arena, map->fills, map->sizes.tree.count));
    if (palette == FSVG_PALETTE_PACKAGE)
        fill_by_package(map);
    else
        fill_by_kind(map, plan.modules);
    return FSVG_OK;
}

fsvg_status fsvg_place_size_map(fsvg_size_map *map, const char *module_table,
                                const char *source_table, fsvg_arena *arena)
{
    bool *is_closed;
    FSVG_TRY(FSVG_ALLOC(arena, is_closed, map->sizes.tree.count));
    /* A binary is little else than its packages, so those stay open. */
    for (uint32_t node = 0; node < map->sizes.tree.count; node++)
        is_closed[node] =
            map->sizes.nodes[node].package != FSVG_NONE && division_of(map, node) == FSVG_BY_PATH;
    map->module_table = module_table;
    map->source_table = source_table;
    map->graph.is_bare = true;
    map->graph.is_closed_at_first = is_closed;
    map->graph.hooks.others_link = others_link;
    return FSVG_OK;
}
