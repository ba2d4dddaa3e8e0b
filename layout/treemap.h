/* Nested squarified treemaps: weights in, cells out. Colours and markup belong to render/. */
#ifndef FSVG_LAYOUT_TREEMAP_H
#define FSVG_LAYOUT_TREEMAP_H

#include "layout/box.h"
#include "layout/visible.h"

/* Width over height. Cells aim at the golden ratio, lying down, which leaves room for a name. */
#define FSVG_CELL_ASPECT 1.618

typedef enum fsvg_cell_kind {
    FSVG_CELL_NODE,
    FSVG_CELL_SELF,   /* the node's own weight, beside its children */
    FSVG_CELL_OTHERS, /* its children that are too small to draw */
} fsvg_cell_kind;

typedef struct fsvg_cell {
    fsvg_box box;
    fsvg_cell_kind kind;
    /* Indices among the visible nodes. They differ when the cell stands for a chain of nodes, each
     * all but the whole of the one before. */
    uint32_t first, last;
    uint32_t parent; /* a cell, or FSVG_NONE at the top */
    uint32_t level;  /* 0 at the top */
    uint32_t drawn;  /* for FSVG_CELL_OTHERS: how many siblings have a cell, or were skipped */
    int64_t weight;
    bool is_open; /* it has a header, and cells inside */
} fsvg_cell;

typedef FSVG_VEC(fsvg_cell) fsvg_cells;

typedef struct fsvg_treemap_shape {
    fsvg_box box;
    double header, padding; /* what an open cell keeps for itself: at the top, and on other sides */
    double min_area;        /* of a node's cell */
    double min_open_width, min_open_height;
    uint32_t max_levels;   /* 0 is no limit, here and below */
    size_t max_cells;      /* at least 3 */
    const bool *is_closed; /* by node of the tree: never opened. May be NULL */
    /* Unless 0, the box holds only the top's children after this many: its `[N others]`, opened. */
    uint32_t skipped;
} fsvg_treemap_shape;

/* Fills the box with what is below the visible node `top`, replacing `cells`. `visible` must be in
 * order of weight. A parent comes before its cells, which share its inside in proportion to their
 * weights. */
fsvg_status fsvg_layout_treemap(const fsvg_tree *tree, const fsvg_visible *visible, uint32_t top,
                                const fsvg_treemap_shape *shape, fsvg_arena *arena,
                                fsvg_cells *cells);

#endif
