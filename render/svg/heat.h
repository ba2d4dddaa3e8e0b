/* A heat map: time runs down each column of cells and then on to the next, and a cell is as strong
 * as the work in it. Its tooltip is its stretch of time, as --range takes it. */
#ifndef FSVG_RENDER_SVG_HEAT_H
#define FSVG_RENDER_SVG_HEAT_H

#include "analyze/profile/heat.h"
#include "render/svg/drawing.h"

/* A sentence on how to read it. */
fsvg_status fsvg_explain_heat(const fsvg_drawing *drawing, const fsvg_heat_map *map,
                              fsvg_arena *arena, fsvg_str *note);

double fsvg_least_heat_height(const fsvg_drawing *drawing, const fsvg_heat_map *map);

/* With its axes and its legend, in the place of the drawing's first plot. */
fsvg_status fsvg_put_heat(const fsvg_drawing *drawing, const fsvg_heat_map *map, fsvg_arena *arena);

#endif
