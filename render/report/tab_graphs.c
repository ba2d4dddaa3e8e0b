/* The tabs that are graphs: the flame graph, before beside after, the heat map, time order and
 * the treemap. */
#include "render/report/tabs.h"

#include "render/document/widgets.h"
#include "render/escape.h"

enum {
    FLAME_FRAMES = 800,
    FLIPPED_FRAMES = 400,
    BOTTOM_UP_FRAMES = 400,
    SIDE_FRAMES = 300,
    TIME_FRAMES = 1000,
    TREEMAP_CELLS = 400,
    HEAT_CELLS = 1000,
    FEWEST_FRAMES = 6,
    USUAL_LANES = 12,
    LONGEST_SHOWN_TRUNK = 9, /* rows that leave room for the work */
    HALF_WIDTH = 600,
    FINEST_RUN = 600, /* the part of a lane's width below which a run is not looked at */
};

typedef struct flame_pane {
    const char *id, *title, *state;
    size_t frames;
    bool is_bottom_up, is_icicle;
} flame_pane;

static void put_pane_switch(fsvg_output *out, const flame_pane *panes, size_t count, size_t current)
{
    fsvg_put(out, "<p class=\"toolbar styled\" hidden><span class=\"switch\">");
    for (size_t i = 0; i < count; i++)
        fsvg_put_format(out, "<a href=\"#%s\"%s>%s</a>", panes[i].id,
                        i == current ? " aria-current=\"true\"" : "", panes[i].title);
    fsvg_put(out,
             "</span><span class=\"aside\">Click a frame to zoom; Back undoes it.</span></p>\n");
}

static int64_t width_of(const fsvg_tree *tree, size_t node)
{
    return FSVG_MAX(tree->total[node], tree->before_total ? tree->before_total[node] : 0);
}

/* Past the rows that only lead to the first fork, if there are many and most weight goes there. */
static size_t find_opening_row(const fsvg_tree *tree)
{
    size_t rows = 0;
    for (size_t node = 1, trunk = FSVG_ROOT; node < tree->count; node++) {
        double width = (double)width_of(tree, node);
        if (tree->parent[node] == trunk && 2 * width >= (double)width_of(tree, FSVG_ROOT) &&
            (rows == 0 || 100 * width >= FSVG_TRUNK_PERCENT * (double)width_of(tree, trunk))) {
            trunk = node;
            rows++;
        }
    }
    return rows > LONGEST_SHOWN_TRUNK ? rows - FSVG_CONTEXT_ROWS : 0;
}

static fsvg_status put_flame_pane(fsvg_tabs *tabs, const flame_pane *pane)
{
    size_t left_out = 0;
    fsvg_tree tree = pane->is_bottom_up ? tabs->plan->bottom_up : tabs->summary->tree;
    fsvg_tab_graph graph = {
        .tree = &tree,
        .title = pane->title,
        .layout = pane->is_icicle ? FSVG_LAYOUT_ICICLE : FSVG_LAYOUT_FLAME,
        .frames = fsvg_tabs_budget(tabs, pane->frames, FEWEST_FRAMES),
    };
    FSVG_TRY(fsvg_cut_rows(tabs, &tree, graph.frames / 2, &left_out));
    graph.opening_row = pane->is_bottom_up ? 0 : find_opening_row(&tree);
    FSVG_TRY(fsvg_put_tab_graph(tabs, &graph, &left_out));
    fsvg_put_tab_legend(tabs,
                        tabs->plan->profile->is_diff ? FSVG_LEGEND_CHANGE : FSVG_LEGEND_COLORS);
    fsvg_put_left_out(tabs, left_out,
                      pane->is_bottom_up ? "frames, with their callers" : "or deepest frames");
    return FSVG_OK;
}

fsvg_status fsvg_put_flame_tab(fsvg_tabs *tabs)
{
    bool is_icicle = tabs->plan->picture->layout == FSVG_LAYOUT_ICICLE;
    const flame_pane panes[] = {
        {"upright", "Flame", "layout=flame", is_icicle ? FLIPPED_FRAMES : FLAME_FRAMES, false,
         false},
        {"icicle", "Icicle", "layout=icicle", is_icicle ? FLAME_FRAMES : FLIPPED_FRAMES, false,
         true},
        {"bottom-up", "Bottom-up", "layout=icicle&amp;direction=bottom-up", BOTTOM_UP_FRAMES, true,
         true},
    };
    for (size_t i = 0; i < FSVG_COUNT(panes); i++) {
        /* Where styles are blocked, the same graph upside down would only be in the way. */
        const char *rest = i == is_icicle ? " first\"" : panes[i].is_bottom_up ? "\"" : "\" hidden";
        fsvg_put_format(tabs->out, "<div id=\"%s\" data-state=\"%s\" class=\"pane%s>", panes[i].id,
                        panes[i].state, rest);
        if (panes[i].is_bottom_up)
            fsvg_put(tabs->out, "<h3 class=\"bare\">Bottom-up</h3>");
        put_pane_switch(tabs->out, panes, FSVG_COUNT(panes), i);
        FSVG_TRY(put_flame_pane(tabs, &panes[i]));
        fsvg_put(tabs->out, "</div>\n");
    }
    return FSVG_OK;
}

static void put_caption(const fsvg_tabs *tabs, fsvg_str title, int64_t weight)
{
    fsvg_short_text amount = fsvg_measure_text(&tabs->summary->measure, weight, true);
    fsvg_put(tabs->out, "<h3 class=\"caption\">");
    fsvg_put_tab_name(tabs, title);
    fsvg_put_char(tabs->out, ' ');
    fsvg_html_element(tabs->out, "small", NULL, fsvg_str_of(amount.text));
    fsvg_put(tabs->out, "</h3>\n");
}

/* Both are drawn to one scale. */
fsvg_status fsvg_put_sides_tab(fsvg_tabs *tabs)
{
    const fsvg_tree *both = &tabs->summary->tree;
    bool is_icicle = tabs->plan->picture->layout == FSVG_LAYOUT_ICICLE;
    size_t left_out = 0;
    fsvg_put(tabs->out, "<div class=\"pair\">");
    for (int is_after = 0; is_after <= 1; is_after++) {
        fsvg_tree side = *both;
        side.self = is_after ? both->self : both->before_self;
        side.total = is_after ? both->total : both->before_total;
        side.before_self = side.before_total = NULL;
        fsvg_tab_graph graph = {
            .tree = &side,
            .title = is_after ? "After" : "Before",
            .layout = is_icicle ? FSVG_LAYOUT_ICICLE : FSVG_LAYOUT_FLAME,
            .frames = fsvg_tabs_budget(tabs, SIDE_FRAMES, FEWEST_FRAMES),
            .width = HALF_WIDTH,
            .fills_width = FSVG_MAX(both->total[FSVG_ROOT], both->before_total[FSVG_ROOT]),
            .hundred_percent = side.total[FSVG_ROOT],
            .root_name = FSVG_STR("all"),
        };
        put_caption(tabs, fsvg_str_of(graph.title), side.total[FSVG_ROOT]);
        FSVG_TRY(fsvg_put_tab_graph(tabs, &graph, &left_out));
    }
    fsvg_put(tabs->out, "</div>\n");
    fsvg_put_tab_legend(tabs, FSVG_LEGEND_COLORS);
    fsvg_put_left_out(tabs, left_out, "frames");
    return FSVG_OK;
}

fsvg_status fsvg_put_heat_tab(fsvg_tabs *tabs)
{
    size_t left_out = 0;
    fsvg_tab_graph graph = {
        .tree = &tabs->summary->tree,
        .title = "Activity over time",
        .layout = FSVG_LAYOUT_HEAT_MAP,
        .frames = fsvg_tabs_budget(tabs, HEAT_CELLS, FEWEST_FRAMES),
    };
    fsvg_put_format(
        tabs->out,
        "<p class=\"aside\">Time runs down each column, then on to the next.%s Point at "
        "a cell for its time and its hottest function.</p>\n",
        tabs->plan->activity.idle > 0 ? " Waits do not count." : "");
    return fsvg_put_tab_graph(tabs, &graph, &left_out);
}

/* Lanes share the frames by weight, and the heaviest one's scale. */
static fsvg_status put_lane(fsvg_tabs *tabs, const fsvg_lane *lane, size_t *left_out)
{
    int64_t heaviest = tabs->plan->lanes.items[0].weight;
    int64_t total = tabs->summary->tree.total[FSVG_ROOT];
    size_t frames =
        (size_t)(TIME_FRAMES * (double)lane->weight / (double)FSVG_MAX(total, heaviest));
    fsvg_tree tree;
    fsvg_str title = lane->title;
    if (title.len == 0)
        title = fsvg_str_of(tabs->plan->lanes.len > 1 ? "No thread" : "All samples");
    FSVG_TRY(fsvg_lane_tree(tabs->plan->profile, lane, heaviest / FINEST_RUN, tabs->arena, &tree,
                            left_out));
    fsvg_tab_graph graph = {
        .tree = &tree,
        .title = title.ptr,
        .layout = FSVG_LAYOUT_ICICLE,
        .frames = fsvg_tabs_budget(tabs, frames, FEWEST_FRAMES),
        .fills_width = heaviest,
        .hundred_percent = total,
        .root_name = FSVG_STR("all"),
    };
    put_caption(tabs, title, lane->weight);
    return fsvg_put_tab_graph(tabs, &graph, left_out);
}

fsvg_status fsvg_put_time_tab(fsvg_tabs *tabs)
{
    const fsvg_lanes *lanes = &tabs->plan->lanes;
    size_t count = FSVG_MIN(lanes->len, fsvg_tabs_budget(tabs, USUAL_LANES, 1)), left_out = 0;
    fsvg_put(tabs->out, "<p class=\"aside\">Each thread's samples from left to right, in the order "
                        "in which they were taken, without its pauses.</p>\n");
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(put_lane(tabs, &lanes->items[i], &left_out));
    fsvg_put_tab_legend(tabs, FSVG_LEGEND_COLORS);
    fsvg_put_left_out(tabs, left_out, "frames");
    fsvg_put_left_out(tabs, lanes->len - count, "threads");
    return FSVG_OK;
}

fsvg_status fsvg_put_treemap_tab(fsvg_tabs *tabs)
{
    fsvg_package_tree packages;
    fsvg_color *colors;
    size_t left_out = 0;
    FSVG_TRY(fsvg_grow_package_tree(tabs->summary, tabs->arena, &packages));
    fsvg_tree tree = packages.tree;
    FSVG_TRY(FSVG_ALLOC(tabs->arena, colors, tree.frames->list.len));
    colors[0] = FSVG_NEUTRAL;
    for (size_t node = 1; node < tree.count; node++) {
        const fsvg_color *palette =
            tree.parent[node] == FSVG_ROOT ? tabs->plan->package_colors : tabs->plan->frame_colors;
        colors[tree.frame[node]] = palette[packages.origins[tree.frame[node]]];
    }
    const char *noun = fsvg_nouns_of(tabs->summary)->one;
    fsvg_str title;
    FSVG_TRY(fsvg_arena_print(tabs->arena, &title, "Self weight by package and %s", noun));
    fsvg_tab_graph graph = {
        .tree = &tree,
        .title = title.ptr,
        .layout = FSVG_LAYOUT_TREEMAP,
        .frames = fsvg_tabs_budget(tabs, TREEMAP_CELLS, FEWEST_FRAMES),
        .colors = colors,
    };
    fsvg_put_format(tabs->out, "<p class=\"aside\">Areas are self weight, by package and %s.</p>\n",
                    noun);
    FSVG_TRY(fsvg_put_tab_graph(tabs, &graph, &left_out));
    if (tree.before_total)
        fsvg_put_tab_legend(tabs, FSVG_LEGEND_SELF_CHANGE);
    fsvg_put_left_out(tabs, left_out, "cells");
    return FSVG_OK;
}
