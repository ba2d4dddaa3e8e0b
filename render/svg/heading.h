/* The title, subtitle, notes and legend above a graph. They are written twice: as SVG text laid out
 * for the picture's width, which any viewer draws, and as HTML, which a browser shows instead and
 * fits to its window. */
#ifndef FSVG_RENDER_SVG_HEADING_H
#define FSVG_RENDER_SVG_HEADING_H

#include "render/svg/drawing.h"

const char *fsvg_graph_title(const fsvg_drawing *drawing);

/* Returns the height. Writing to a NULL `out` only measures. */
double fsvg_put_heading(const fsvg_drawing *drawing, const fsvg_strs *notes, fsvg_output *out);
/* It hides what scrolls under it with `paper`. */
void fsvg_put_html_heading(const fsvg_drawing *drawing, const fsvg_strs *notes, fsvg_color paper);

/* The height of a line of small text, and the start tag of one. */
double fsvg_caption_height(const fsvg_drawing *drawing);
void fsvg_open_caption(const fsvg_drawing *drawing, double left, double top);

#endif
