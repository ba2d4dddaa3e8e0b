/* A treemap zooms by showing another screen, laid out beforehand for the full size, so cells keep
 * their shape and headers their height. This chooses the screens that a budget allows. */
#ifndef FSVG_RENDER_SVG_SCREENS_H
#define FSVG_RENDER_SVG_SCREENS_H

#include "layout/treemap.h"
#include "render/svg/drawing.h"

typedef struct fsvg_screen {
    uint32_t top; /* the visible node that fills it */
    uint32_t
        id; /* `top`, or past all the nodes if it opens the `[N others]` of the screen before */
    fsvg_cells cells;
} fsvg_screen;

static inline bool fsvg_opens_others(const fsvg_screen *screen)
{
    return screen->id != screen->top;
}

typedef struct fsvg_screens {
    FSVG_VEC(fsvg_screen) list; /* the root's is first */
    /* By visible node. */
    bool *has_screen, *has_cell;
    size_t cell_count;
    size_t shown;   /* nodes that have a cell, and the root */
    bool is_joined; /* the budget ran out */
} fsvg_screens;

fsvg_status fsvg_plan_screens(const fsvg_drawing *drawing, const fsvg_plot *plot,
                              const fsvg_treemap_shape *shape, size_t budget, fsvg_arena *arena,
                              fsvg_screens *screens);

#endif
