#include "render/svg/plots.h"

typedef struct widths {
    int64_t *self, *total;
} widths;

/* In a comparison each stack takes the room of its larger side, so what was removed still shows. */
static fsvg_status weigh_larger_sides(fsvg_plot *plot, fsvg_arena *arena, widths *room)
{
    const fsvg_tree *tree = plot->tree;
    FSVG_TRY(FSVG_ALLOC(arena, room->self, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, room->total, tree->count));
    for (size_t node = tree->count; node-- > 0;) {
        room->self[node] = tree->larger_self ? tree->larger_self[node]
                                             : FSVG_MAX(tree->self[node], tree->before_self[node]);
        room->total[node] += room->self[node];
        if (node != FSVG_ROOT)
            room->total[tree->parent[node]] += room->total[node];
    }
    plot->widths.self = room->self;
    plot->widths.total = room->total;
    return FSVG_OK;
}

/* Widens each frame of a sandwich's middle row on its narrower side, so that the sides line up. */
static void align_middle_row(const fsvg_tree *callers, const widths sides[2])
{
    for (size_t node = 1; node < callers->count; node++) {
        if (callers->parent[node] != FSVG_ROOT)
            continue;
        int64_t wider = FSVG_MAX(sides[0].total[node], sides[1].total[node]);
        for (size_t side = 0; side < 2; side++) {
            int64_t lack = wider - sides[side].total[node];
            sides[side].self[node] += lack;
            sides[side].total[node] += lack;
            sides[side].total[FSVG_ROOT] += lack;
        }
    }
}

static fsvg_status weigh_comparison(fsvg_drawing *drawing)
{
    widths sides[2];
    FSVG_TRY(weigh_larger_sides(&drawing->plots[0], drawing->arena, &sides[0]));
    if (drawing->graph->callers) {
        FSVG_TRY(weigh_larger_sides(&drawing->plots[1], drawing->arena, &sides[1]));
        align_middle_row(drawing->graph->callers, sides);
    }
    return FSVG_OK;
}

static size_t count_top_nodes(const fsvg_tree *tree)
{
    size_t count = 0;
    for (size_t node = 1; node < tree->count; node++)
        count += tree->parent[node] == FSVG_ROOT;
    return count;
}

static void add_plot(fsvg_drawing *drawing, const fsvg_tree *tree, bool is_icicle,
                     uint32_t first_depth)
{
    drawing->plots[drawing->plot_count++] = (fsvg_plot){
        .tree = tree, .widths = *tree, .is_icicle = is_icicle, .first_depth = first_depth};
}

fsvg_status fsvg_add_plots(fsvg_drawing *drawing, fsvg_error *err)
{
    const fsvg_graph *graph = drawing->graph;
    bool is_icicle = graph->picture->layout == FSVG_LAYOUT_ICICLE;
    if (graph->callers && fsvg_is_treemap(drawing))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "a sandwich cannot be a treemap: use --layout flame or icicle");
    add_plot(drawing, graph->tree, is_icicle, graph->callers ? 1 : 0);
    /* Each side zooms by itself, so they share the middle row only if it is one frame. */
    if (graph->callers)
        add_plot(drawing, graph->callers, !is_icicle, count_top_nodes(graph->callers) == 1 ? 2 : 1);
    if (graph->tree->before_total && !graph->tree->start && !graph->shows_own_change)
        FSVG_TRY(weigh_comparison(drawing));
    for (size_t i = 0; i < drawing->plot_count; i++) {
        fsvg_plot *plot = &drawing->plots[i];
        plot->whole = FSVG_MAX(plot->widths.total[FSVG_ROOT], FSVG_MAX(drawing->whole_count, 1));
    }
    return FSVG_OK;
}
