/* One graph as SVG: a flame graph, an icicle graph, a sandwich, a treemap or a heat map. Attributes
 * alone draw it, and its stylesheet makes it zoom without a script.
 *
 *     fsvg_graph graph = {.tree = &tree, .picture = &picture};
 *     FSVG_TRY(fsvg_write_graph(&graph, out, NULL, err));
 */
#ifndef FSVG_RENDER_SVG_GRAPH_H
#define FSVG_RENDER_SVG_GRAPH_H

#include "render/svg/picture.h"

/* A caller's own colours and words. Any function may be NULL. `tree` is the graph's tree or its
 * callers. Text goes unescaped into `text`; the graph escapes it. */
typedef struct fsvg_graph_hooks {
    void *context;
    fsvg_color (*fill)(void *context, const fsvg_tree *tree, uint32_t node);
    /* Replaces the whole tooltip. It may have several lines. */
    void (*tooltip)(void *context, const fsvg_tree *tree, uint32_t node, fsvg_output *text);
    /* Replaces fsvg_quantity_text, in tooltips and treemap cells. */
    fsvg_short_text (*quantity)(void *context, int64_t weight);
    /* Lines for a closed cell of a treemap, under its amount. As many are shown as fit. */
    void (*caption)(void *context, const fsvg_tree *tree, uint32_t node, fsvg_output *text);
    /* For a treemap's cell that one side lacks: a truer word than "new" or "removed", or NULL. */
    const char *(*move)(void *context, uint32_t node);
    /* With this a treemap's `[N others]` opens, or failing that leads to this id on the page. */
    const char *(*others_link)(void *context, uint32_t parent);
} fsvg_graph_hooks;

/* Every field but the first two may be zero. */
typedef struct fsvg_graph {
    /* A comparison is coloured by change, with a legend, unless `hooks.fill` is given. A tree in
     * time order is drawn so whatever the picture's order. */
    const fsvg_tree *tree;
    /* Its `is_fragment` gives an SVG to paste into a page, and its `max_bytes` is the budget for
     * this graph. Its files (palette.map, attributes, stylesheet) are for the caller to open. */
    const fsvg_picture *picture;
    const fsvg_tree *callers;             /* makes a sandwich, with `tree` as the callees */
    const struct fsvg_activity *activity; /* makes a heat map; `tree` is then its summary's */

    /* One of many on a page of ours: only the frames, with no background, heading, legend, notes,
     * stylesheet or script. The picture's title is its accessible name. */
    bool is_bare;
    /* Starts every id: letters, digits and dashes, ending in a dash, and unique on the page. The
     * id of the unzoomed graph is this plus "0". NULL derives one from the content. */
    const char *id;

    size_t max_frames; /* the smallest are joined into `[N others]` until this many are left */
    size_t max_cells;  /* the same, for each screen of a treemap */
    const bool *is_closed_at_first; /* by node: the first screen of a treemap does not open it */

    const char *metric;         /* the name of what the weights measure */
    fsvg_str root_name;         /* "all" by default */
    const char *path_separator; /* names are parts of paths, joined by this; NULL for functions */
    fsvg_strs notes;            /* sentences shown under the title */
    fsvg_legend legend;
    fsvg_graph_hooks hooks;

    /* For colours by package or origin: owners already found, or else the `app` to find them by. */
    const struct fsvg_owners *owners;
    const char *app;
    /* A comparison as flamegraph.pl draws two counts: the later side, coloured by own change. */
    bool shows_own_change;
    const struct fsvg_noise *noise; /* a change within it is drawn as none; NULL for exact data */

    struct fsvg_palette_map *palette_map;     /* used, and added to */
    const struct fsvg_attributes *attributes; /* by frame name */
    const char *stylesheet_link;              /* a URL for a standalone file to name */
    /* Receives, as CSS rules, all that the graph holds in style elements and attributes, for
     * viewers whose policy forbids those. */
    fsvg_output *stylesheet;
    const fsvg_warnings *warnings;
    size_t threads; /* that may write a large flame graph */
} fsvg_graph;

typedef struct fsvg_graph_result {
    size_t frames, left_out; /* drawn, and too small or too deep to draw */
    bool was_joined;         /* a budget left out frames that were wide enough */
    double height;           /* pixels */
} fsvg_graph_result;

/* Fails with FSVG_ERR_LIMIT, having written nothing, if the root alone passes `max_bytes`.
 * `result` may be NULL. */
fsvg_status fsvg_write_graph(const fsvg_graph *graph, fsvg_output *out, fsvg_graph_result *result,
                             fsvg_error *err);

/* The CSS that bare graphs need, once for each page. It touches only classes that start with `fg`.
 * Text outside the frames takes the page's `color`. */
void fsvg_put_graph_style(fsvg_output *out);

#endif
