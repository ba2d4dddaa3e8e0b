/* Colours by whose code a frame is, and their legend. */
#ifndef FSVG_RENDER_COLOR_OWNERS_H
#define FSVG_RENDER_COLOR_OWNERS_H

#include "analyze/profile/owners.h"
#include "model/tree.h"
#include "render/color/color.h"

typedef struct fsvg_owner_colors {
    const fsvg_owners *owners;
    const fsvg_color *by_package; /* NULL when colouring by origin */
    fsvg_legend legend;
} fsvg_owner_colors;

/* The heaviest packages of `tree` each get a colour of their own, the one that their name asks for
 * if it is free, so it lasts from run to run. The rest are grey. Lives as long as `arena`. */
fsvg_status fsvg_color_packages(const fsvg_tree *tree, const fsvg_owners *owners, fsvg_arena *arena,
                                fsvg_owner_colors *colors);
fsvg_status fsvg_color_origins(const fsvg_owners *owners, fsvg_arena *arena,
                               fsvg_owner_colors *colors);

fsvg_color fsvg_owner_color(const fsvg_owner_colors *colors, uint32_t frame);

#endif
