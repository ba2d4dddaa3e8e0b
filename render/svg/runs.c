#include "render/svg/runs.h"

#include "layout/flame.h"
#include "render/svg/words.h"

enum {
    MAX_NESTING = 200, /* libxml2, and so librsvg, refuses elements nested past 256 */
    DENSE_FRAMES = 4000,
    SLIVER_BAND = 8,
};

/* In a dense graph, a run of slivers may taper to this share of its width. */
static const double TAPER = 0.6;

fsvg_rest fsvg_find_rest(const fsvg_plot *plot, uint32_t index)
{
    const fsvg_visible *visible = &plot->visible;
    const fsvg_visible_node *node = &visible->items[index];
    bool is_at_cut = visible->is_cut && node->depth == visible->depth;
    if (!is_at_cut && (!plot->is_joined || plot->tree->start))
        return (fsvg_rest){0};
    fsvg_rest rest = {.count = plot->child_counts[index]};
    for (uint32_t child = index + 1; child < node->end; child = visible->items[child].end) {
        rest.offset += visible->items[child].weight;
        rest.count--;
    }
    rest.weight = node->weight - plot->widths.self[node->node] - rest.offset;
    return rest.weight >= visible->min_weight || index == 0 ? rest : (fsvg_rest){0};
}

static bool continues_run(const fsvg_drawing *drawing, const fsvg_plot *plot,
                          const fsvg_flame_runs *runs, uint32_t first, uint32_t next)
{
    const fsvg_visible_node *items = plot->visible.items;
    if (first == 0 || items[first].depth < plot->first_depth || items[next].parent != next - 1 ||
        items[next].end != items[first].end || runs->starts[next] != runs->starts[first])
        return false;
    if (fsvg_look_of(drawing, plot, first)->attributes ||
        fsvg_look_of(drawing, plot, next)->attributes)
        return false;
    if (items[next].weight == items[first].weight)
        return true;
    return runs->is_dense && items[first].weight <= plot->whole >> SLIVER_BAND &&
           (double)items[next].weight >= TAPER * (double)items[first].weight &&
           fsvg_find_rest(plot, next - 1).count == 0;
}

typedef struct enclosing {
    int64_t weight;
    uint32_t nesting;
} enclosing;

/* `groups` is room for the group around each visible node. */
static bool nests_too_deep(const fsvg_visible *visible, const fsvg_flame_runs *runs,
                           enclosing *groups)
{
    groups[0] = (enclosing){INT64_MAX, 0};
    for (uint32_t first = 1; first < visible->len; first = runs->last[first] + 1) {
        const fsvg_visible_node *node = &visible->items[first];
        enclosing group = groups[node->parent];
        if (node->parent == 0 || !fsvg_run_joins(runs, node->weight, group.weight))
            group = (enclosing){node->weight, group.nesting + 1};
        if (group.nesting > MAX_NESTING)
            return true;
        groups[runs->last[first]] = group;
    }
    return false;
}

static fsvg_status limit_nesting(const fsvg_visible *visible, fsvg_arena *arena,
                                 fsvg_flame_runs *runs)
{
    /* Above a half, at most one child can join. The last keeps any 63-bit weights within bounds. */
    static const double shares[] = {2, 0.99, 0.97, 0.9, 0.75};
    runs->join_share = shares[0];
    if (visible->depth <= MAX_NESTING)
        return FSVG_OK;
    enclosing *groups;
    FSVG_TRY(FSVG_ALLOC(arena, groups, visible->len));
    for (size_t i = 1; i < FSVG_COUNT(shares) && nests_too_deep(visible, runs, groups); i++)
        runs->join_share = shares[i];
    return FSVG_OK;
}

fsvg_status fsvg_find_runs(const fsvg_drawing *drawing, const fsvg_plot *plot, fsvg_arena *arena,
                           fsvg_flame_runs *runs)
{
    const fsvg_visible *visible = &plot->visible;
    int64_t *starts;
    uint32_t *last;
    FSVG_TRY(fsvg_layout_flame(&plot->widths, visible, arena, &starts));
    FSVG_TRY(FSVG_ALLOC(arena, last, visible->len));
    *runs =
        (fsvg_flame_runs){.starts = starts, .last = last, .is_dense = visible->len > DENSE_FRAMES};
    for (uint32_t first = 0, next = 1; first < visible->len; first = next++) {
        while (next < visible->len && continues_run(drawing, plot, runs, first, next))
            next++;
        last[first] = next - 1;
    }
    return limit_nesting(visible, arena, runs);
}
