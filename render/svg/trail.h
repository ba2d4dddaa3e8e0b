/* The line above a treemap's screen: the way back, and what the screen holds. */
#ifndef FSVG_RENDER_SVG_TRAIL_H
#define FSVG_RENDER_SVG_TRAIL_H

#include "render/svg/screens.h"

fsvg_status fsvg_put_trail(fsvg_drawing *drawing, const fsvg_screens *screens,
                           const fsvg_screen *screen, fsvg_str amount);

#endif
