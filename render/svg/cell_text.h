/* What is written on a treemap's cell. */
#ifndef FSVG_RENDER_SVG_CELL_TEXT_H
#define FSVG_RENDER_SVG_CELL_TEXT_H

#include "render/svg/drawing.h"

typedef struct fsvg_cell_text {
    fsvg_name_forms name;
    fsvg_str amount;
    fsvg_str caption;     /* further lines */
    double width, height; /* of the cell, or of its header if it is open */
    fsvg_color fill;
} fsvg_cell_text;

static inline double fsvg_cell_header_height(const fsvg_drawing *drawing)
{
    return (int)(drawing->font.size * 1.6 + 0.5);
}

/* As SVG text, for viewers that only draw, and so only see the first screen. */
void fsvg_draw_cell_text(const fsvg_drawing *drawing, const fsvg_cell_text *text);
/* As HTML, which a browser fits to its window. */
void fsvg_put_cell_html(const fsvg_drawing *drawing, const fsvg_cell_text *text);

#endif
