/* All that surrounds the frames: the root element, heading, notes, legend, style and script. */
#ifndef FSVG_RENDER_SVG_DOCUMENT_H
#define FSVG_RENDER_SVG_DOCUMENT_H

#include "render/svg/drawing.h"

typedef struct fsvg_svg_file {
    fsvg_strs notes;
    size_t left_out;
    double height;
} fsvg_svg_file;

/* The room above the first plot and below the last, in pixels. */
double fsvg_header_height(const fsvg_drawing *drawing, const fsvg_svg_file *document);
double fsvg_footer_height(const fsvg_drawing *drawing);

fsvg_status fsvg_open_document(const fsvg_drawing *drawing, const fsvg_svg_file *document);
void fsvg_close_document(const fsvg_drawing *drawing, const fsvg_svg_file *document);

#endif
