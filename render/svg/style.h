/* The stylesheet and the script, from templates/svg/. */
#ifndef FSVG_RENDER_SVG_STYLE_H
#define FSVG_RENDER_SVG_STYLE_H

#include "render/svg/drawing.h"

/* The rules that one graph needs, each confined to the selector `scope`. `height` is the
 * picture's. */
void fsvg_put_own_style(const fsvg_drawing *drawing, fsvg_output *out, fsvg_str scope,
                        double height);
void fsvg_put_script(const fsvg_drawing *drawing);

#endif
