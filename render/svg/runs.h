/* How the frames of a flame graph are gathered, so that its markup is small and shallow.
 *
 * A run is a column of frames, each the only child of the one before and as wide, that share one
 * link and one clip. A group is a run with all that is above it: what zooming stretches. */
#ifndef FSVG_RENDER_SVG_RUNS_H
#define FSVG_RENDER_SVG_RUNS_H

#include "render/svg/drawing.h"

typedef struct fsvg_flame_runs {
    /* By visible node. */
    const int64_t *starts;
    const uint32_t *last; /* of the run that starts there */
    bool is_dense;        /* there are so many frames that the narrowest get less markup */
    /* A run at least this share of the enclosing group's width has no group of its own. */
    double join_share;
} fsvg_flame_runs;

fsvg_status fsvg_find_runs(const fsvg_drawing *drawing, const fsvg_plot *plot, fsvg_arena *arena,
                           fsvg_flame_runs *runs);

static inline bool fsvg_run_joins(const fsvg_flame_runs *runs, int64_t weight, int64_t group_weight)
{
    return (double)weight >= runs->join_share * (double)group_weight;
}

/* The children of a visible node that a budget or the limit on depth left out, if they are worth a
 * cell. Otherwise the count is 0. */
typedef struct fsvg_rest {
    size_t count;
    int64_t weight, offset; /* from the node's left edge */
} fsvg_rest;

fsvg_rest fsvg_find_rest(const fsvg_plot *plot, uint32_t index);

#endif
