#include "render/color/painter.h"

#include "analyze/compare/noise.h"
#include "render/color/palette.h"

/* In no palette, so that the middle row stands out. */
#define SANDWICH_FILLING 0x54499eu

static int64_t largest_own_change(const fsvg_tree *tree)
{
    int64_t largest = 1;
    for (size_t node = 0; node < tree->count; node++) {
        int64_t change = tree->self[node] - tree->before_self[node];
        largest = FSVG_MAX(largest, change < 0 ? -change : change);
    }
    return largest;
}

static fsvg_status explain_own_change(fsvg_painter *painter, fsvg_arena *arena)
{
    static const char *const labels[] = {"largest fall", "less", "same", "more", "largest rise"};
    fsvg_legend_entry *entries;
    FSVG_TRY(FSVG_ALLOC(arena, entries, FSVG_COUNT(labels)));
    for (int i = 0; i < (int)FSVG_COUNT(labels); i++) {
        int change = i == 0 || i == 4 ? 2 * (i - 2) : i - 2;
        entries[i] = (fsvg_legend_entry){fsvg_own_change_color(change, 4), fsvg_str_of(labels[i])};
    }
    painter->legend = (fsvg_legend){"Own change", entries, FSVG_COUNT(labels)};
    painter->largest_change = largest_own_change(painter->graph->tree);
    return FSVG_OK;
}

static fsvg_status explain_change(fsvg_painter *painter, fsvg_arena *arena)
{
    fsvg_legend_entry *steps;
    FSVG_TRY(FSVG_ALLOC(arena, steps, FSVG_CHANGE_STEPS));
    painter->legend = fsvg_change_legend(painter->graph->picture->negate, steps);
    if (painter->graph->noise)
        steps[FSVG_CHANGE_STEPS / 2].label = FSVG_STR(FSVG_NOISE_LABEL);
    return FSVG_OK;
}

static fsvg_status color_owners(fsvg_painter *painter, fsvg_arena *arena, fsvg_error *err)
{
    const fsvg_graph *graph = painter->graph;
    const fsvg_owners *owners = graph->owners;
    if (!owners) {
        fsvg_owners *found;
        FSVG_TRY(FSVG_ALLOC(arena, found, 1));
        FSVG_TRY(fsvg_find_owners(graph->tree->frames, graph->app, arena, found, err));
        owners = found;
    }
    if (graph->picture->palette == FSVG_PALETTE_PACKAGE)
        FSVG_TRY(fsvg_color_packages(graph->tree, owners, arena, &painter->by_owner));
    else
        FSVG_TRY(fsvg_color_origins(owners, arena, &painter->by_owner));
    painter->legend = painter->by_owner.legend;
    return FSVG_OK;
}

fsvg_status fsvg_painter_init(fsvg_painter *painter, const fsvg_graph *graph, fsvg_arena *arena,
                              fsvg_error *err)
{
    *painter = (fsvg_painter){.graph = graph};
    fsvg_palette palette = graph->picture->palette;
    if (graph->hooks.fill)
        painter->legend = graph->legend;
    else if (graph->tree->before_total && graph->shows_own_change)
        return explain_own_change(painter, arena);
    else if (graph->tree->before_total)
        return explain_change(painter, arena);
    else if (palette == FSVG_PALETTE_PACKAGE || palette == FSVG_PALETTE_ORIGIN)
        return color_owners(painter, arena, err);
    return FSVG_OK;
}

fsvg_color fsvg_frame_fill(const fsvg_painter *painter, uint32_t frame)
{
    if (painter->by_owner.owners)
        return fsvg_owner_color(&painter->by_owner, frame);
    const fsvg_graph *graph = painter->graph;
    return fsvg_name_color(graph->picture, fsvg_frame_name(graph->tree->frames, frame));
}

fsvg_color fsvg_change_fill(const fsvg_painter *painter, int64_t before, int64_t after)
{
    int step =
        fsvg_is_noise(painter->graph->noise, before, after) ? 0 : fsvg_change_step(before, after);
    return painter->legend.items[(int)painter->legend.len / 2 + step].color;
}

/* In a chain graph, the frames after `--` are those of the thread that did the waking. */
static bool is_waker(const fsvg_tree *tree, uint32_t node)
{
    for (node = tree->parent[node]; node != FSVG_ROOT; node = tree->parent[node])
        if (fsvg_str_is(fsvg_frame_name(tree->frames, tree->frame[node]), "--"))
            return true;
    return false;
}

fsvg_color fsvg_node_fill(const fsvg_painter *painter, const fsvg_tree *tree, uint32_t node,
                          fsvg_color frame_fill)
{
    const fsvg_graph *graph = painter->graph;
    const fsvg_picture *picture = graph->picture;
    if (graph->hooks.fill)
        return graph->hooks.fill(graph->hooks.context, tree, node);
    if (tree->before_total && graph->shows_own_change) {
        int64_t change = tree->self[node] - tree->before_self[node];
        return fsvg_own_change_color(picture->negate ? -change : change, painter->largest_change);
    }
    if (tree->before_total)
        return fsvg_change_fill(painter, tree->before_total[node], tree->total[node]);
    if (graph->callers && tree->parent[node] == FSVG_ROOT)
        return SANDWICH_FILLING;
    if (picture->color_by_width)
        return fsvg_width_color((double)tree->total[node] / (double)FSVG_MAX(tree->total[0], 1));
    if (picture->palette == FSVG_PALETTE_CHAIN && !graph->palette_map && is_waker(tree, node)) {
        fsvg_picture wakers = *picture;
        wakers.palette = FSVG_PALETTE_WAKEUP;
        return fsvg_name_color(&wakers, fsvg_frame_name(tree->frames, tree->frame[node]));
    }
    return frame_fill;
}

bool fsvg_painter_is_free(const fsvg_painter *painter)
{
    const fsvg_graph *graph = painter->graph;
    return !graph->hooks.fill && !graph->tree->before_total && !graph->picture->color_by_width &&
           graph->picture->palette == FSVG_PALETTE_DEFAULT &&
           fsvg_picture_palette(graph->picture) == FSVG_PALETTE_WARM;
}
