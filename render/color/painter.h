/* The fill of each frame of a graph, and the legend that explains it. */
#ifndef FSVG_RENDER_COLOR_PAINTER_H
#define FSVG_RENDER_COLOR_PAINTER_H

#include "render/color/owners.h"
#include "render/svg/graph.h"

typedef struct fsvg_painter {
    const fsvg_graph *graph;
    fsvg_owner_colors by_owner; /* its `owners` is NULL unless the palette goes by them */
    int64_t largest_change;     /* of any node's own weight */
    fsvg_legend legend;         /* empty when colours mean nothing */
} fsvg_painter;

/* The painter borrows from `graph` and `arena`. */
fsvg_status fsvg_painter_init(fsvg_painter *painter, const fsvg_graph *graph, fsvg_arena *arena,
                              fsvg_error *err);

/* What the palette gives a frame, whether or not it has weight. */
fsvg_color fsvg_frame_fill(const fsvg_painter *painter, uint32_t frame);
/* `frame_fill`, unless the colour depends on the node: on its change, its width or a hook. */
fsvg_color fsvg_node_fill(const fsvg_painter *painter, const fsvg_tree *tree, uint32_t node,
                          fsvg_color frame_fill);

/* The colour that the legend gives a change. */
fsvg_color fsvg_change_fill(const fsvg_painter *painter, int64_t before, int64_t after);

/* Whether nothing asks for particular colours, so that a layout may choose its own. */
bool fsvg_painter_is_free(const fsvg_painter *painter);

#endif
