/* palette.map, which keeps a name's colour from one picture to the next: `name->rgb(r,g,b)` on
 * each line. */
#ifndef FSVG_RENDER_COLOR_PALETTE_MAP_H
#define FSVG_RENDER_COLOR_PALETTE_MAP_H

#include "base/input.h"
#include "base/intern.h"
#include "render/color/color.h"

/* Empty once `arena` is set. */
typedef struct fsvg_palette_map {
    fsvg_arena *arena;
    fsvg_intern names;
    FSVG_VEC(fsvg_color) colors;
} fsvg_palette_map;

fsvg_status fsvg_read_palette_map(fsvg_input *in, fsvg_palette_map *map, fsvg_error *err);
/* Stores `*color` if the name is new; otherwise replaces `*color` with the stored one. */
fsvg_status fsvg_palette_map_claim(fsvg_palette_map *map, fsvg_str name, fsvg_color *color);
/* Sorted by name. */
fsvg_status fsvg_write_palette_map(const fsvg_palette_map *map, fsvg_output *out);

#endif
