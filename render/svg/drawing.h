/* What the parts of the SVG renderer share while one graph is written. */
#ifndef FSVG_RENDER_SVG_DRAWING_H
#define FSVG_RENDER_SVG_DRAWING_H

#include "render/color/painter.h"
#include "render/escape.h"
#include "render/svg/label.h"

/* One tree on the picture. A sandwich has two. */
typedef struct fsvg_plot {
    const fsvg_tree *tree;
    fsvg_tree widths; /* the same nodes, weighing the room that they take */
    int64_t whole;    /* the weight that fills the width */
    bool is_icicle;
    uint32_t first_depth; /* the rows nearer the root are not drawn */
    uint32_t first_id;

    fsvg_visible visible;
    bool has_stretches;           /* `tree` is a chart whose short calls were merged */
    bool is_joined;               /* a budget left out nodes that were wide enough */
    const uint32_t *child_counts; /* by visible node; NULL unless some children are summed up */
    double top, height;           /* pixels */
} fsvg_plot;

/* What is worked out once for each frame of the model, however many nodes it names. */
typedef struct fsvg_look {
    fsvg_name_forms forms;
    fsvg_color fill;
    bool needs_escaping;
    bool is_marked; /* its name has more than a tooltip shows */
    const struct fsvg_frame_attributes *attributes;
    bool has_used_id; /* the id among those attributes */
} fsvg_look;

typedef struct fsvg_worded_weights {
    int64_t before, weight;
    fsvg_str text;
} fsvg_worded_weights;

enum {
    FSVG_CACHED_AMOUNTS = 1024,
    FSVG_MAX_BAND = 24,
    FSVG_LABELLED_BANDS = 7, /* that a zoom shows, from its own down to a 128th of the width */
};

typedef struct fsvg_drawing {
    const fsvg_graph *graph;
    const fsvg_picture *picture;
    fsvg_arena *arena;
    fsvg_painter painter;
    fsvg_font font;
    double width, margin, row_height;
    double chrome_height; /* of all that is above and below the plots */
    int64_t whole_count;  /* what percentages are of */

    fsvg_output *out;
    fsvg_output *stylesheet; /* may be NULL */
    fsvg_str id;
    bool has_script;
    bool has_odd_tooltips; /* a name is not all that precedes their last " (" */

    fsvg_plot plots[2];
    size_t plot_count;

    fsvg_look **looks; /* by frame id */
    fsvg_output scratch;
    fsvg_worded_weights amounts[FSVG_CACHED_AMOUNTS];
} fsvg_drawing;

static inline bool fsvg_is_standalone(const fsvg_drawing *drawing)
{
    return !drawing->graph->is_bare && !drawing->picture->is_fragment;
}

static inline bool fsvg_is_treemap(const fsvg_drawing *drawing)
{
    return drawing->picture->layout == FSVG_LAYOUT_TREEMAP;
}

/* Frames of one band are within a factor of two in width. The widest are in band 0. */
static inline int fsvg_band(int64_t weight, int64_t whole)
{
    int band = 0;
    while (band < FSVG_MAX_BAND && whole >> (band + 1) >= weight)
        band++;
    return band;
}

#endif
