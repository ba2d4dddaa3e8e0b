/* The public function that hands out rectangles. */
#include "api/context.h"

#include "layout/flame.h"
#include "layout/treemap.h"

#include <math.h>

enum {
    DEFAULT_WIDTH = 1200,
    DEFAULT_ROW_HEIGHT = 16,
};

#define NARROWEST_FRAME 0.1
#define SMALLEST_CELL_AREA 16.0

typedef struct traversal {
    const fsvg_picture *picture;
    fsvg_error *err;
    int (*visit)(void *user, const fsvg_rectangle *rectangle);
    void *user;
    fsvg_arena arena;
    fsvg_profile selected;
    fsvg_tree tree;
    fsvg_visible visible;
    double width, row_height;
} traversal;

static fsvg_status visit_node(const traversal *t, size_t index, fsvg_box box)
{
    const fsvg_tree *tree = &t->tree;
    const fsvg_visible_node *shown = &t->visible.items[index];
    fsvg_rectangle rectangle = {
        .x = box.left,
        .y = box.top,
        .width = fsvg_box_width(box),
        .height = fsvg_box_height(box),
        .name = fsvg_frame_name(tree->frames, tree->frame[shown->node]).ptr,
        .self = fsvg_decimal_to_double((fsvg_decimal){tree->self[shown->node], tree->scale}),
        .total = fsvg_decimal_to_double((fsvg_decimal){tree->total[shown->node], tree->scale}),
        .depth = shown->depth,
    };
    if (t->visit(t->user, &rectangle) != 0)
        return fsvg_fail(t->err, FSVG_ERR_IO, "the callback stopped the layout");
    return FSVG_OK;
}

/* Keeps the nodes that have at least this share of the whole. */
static fsvg_status find_visible(traversal *t, double share, fsvg_order order)
{
    double least = ceil((double)t->tree.total[0] * fmin(share, 0.5));
    return fsvg_find_visible(&t->tree, (fsvg_visible_limits){.min_weight = (int64_t)least}, order,
                             &t->arena, &t->visible);
}

static fsvg_status visit_frames(traversal *t)
{
    int64_t *starts;
    FSVG_TRY(find_visible(t, NARROWEST_FRAME / t->width, t->picture->order));
    FSVG_TRY(fsvg_layout_flame(&t->tree, &t->visible, &t->arena, &starts));
    fsvg_flame_shape shape = {
        .width = t->width,
        .row_height = t->row_height,
        .whole = t->visible.items[0].weight,
        .depth = t->visible.depth,
        .is_icicle = t->picture->layout == FSVG_LAYOUT_ICICLE,
    };
    for (size_t i = 0; i < t->visible.len; i++)
        FSVG_TRY(visit_node(t, i, fsvg_flame_box(&shape, &t->visible.items[i], starts[i])));
    return FSVG_OK;
}

static fsvg_status visit_cells(traversal *t)
{
    double height = t->picture->image_height ? (double)t->picture->image_height : t->width / 2;
    fsvg_treemap_shape shape = {
        .box = {.right = t->width, .bottom = height},
        .header = t->row_height,
        .padding = 2,
        .min_area = SMALLEST_CELL_AREA,
        .min_open_width = 2 * t->row_height,
        .min_open_height = 2 * t->row_height,
    };
    fsvg_cells cells = {0};
    FSVG_TRY(find_visible(t, SMALLEST_CELL_AREA / (t->width * height), FSVG_ORDER_WEIGHT));
    FSVG_TRY(fsvg_layout_treemap(&t->tree, &t->visible, 0, &shape, &t->arena, &cells));
    FSVG_TRY(visit_node(t, 0, shape.box));
    for (const fsvg_cell *cell = cells.items; cell < cells.items + cells.len; cell++) {
        /* A chain of single calls shares one cell. */
        for (size_t i = cell->first; cell->kind == FSVG_CELL_NODE && i <= cell->last; i++)
            FSVG_TRY(visit_node(t, i, cell->box));
    }
    return FSVG_OK;
}

static fsvg_status lay_out(fsvg_context *context, traversal *t)
{
    const fsvg_profile *profile;
    if (!t->visit)
        return fsvg_fail(t->err, FSVG_ERR_USAGE, "the callback is NULL");
    if (t->picture->layout == FSVG_LAYOUT_HEAT_MAP)
        return fsvg_fail(t->err, FSVG_ERR_USAGE, "a heat map has no frames to lay out");
    FSVG_TRY(fsvg_context_select(context, &t->selected, &profile));
    if (fsvg_picture_needs_order(t->picture))
        FSVG_TRY(fsvg_tree_in_time_order(profile, profile->metric, &t->arena, &t->tree, t->err));
    else
        FSVG_TRY(fsvg_tree_merged(profile, profile->metric, &t->arena, &t->tree));
    return t->picture->layout == FSVG_LAYOUT_TREEMAP ? visit_cells(t) : visit_frames(t);
}

fsvg_result fsvg_lay_out(fsvg_context *context,
                         int (*visit)(void *user, const fsvg_rectangle *rectangle), void *user)
{
    if (!context)
        return FSVG_OUT_OF_MEMORY;
    const fsvg_picture *picture = &context->job.settings.picture;
    traversal t = {
        .picture = picture,
        .err = &context->job.err,
        .visit = visit,
        .user = user,
        .width = picture->width ? (double)picture->width : DEFAULT_WIDTH,
        .row_height = picture->row_height ? (double)picture->row_height : DEFAULT_ROW_HEIGHT,
    };
    fsvg_status status = lay_out(context, &t);
    fsvg_profile_release(&t.selected);
    fsvg_arena_free(&t.arena);
    return fsvg_context_result(context, status);
}
