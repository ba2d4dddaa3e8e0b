/* What to write on a frame that is too narrow for its whole name. */
#ifndef FSVG_RENDER_SVG_LABEL_H
#define FSVG_RENDER_SVG_LABEL_H

#include "model/names/short.h"

typedef struct fsvg_font {
    double size;
    double glyph_width; /* over the size; 0 for the widths of Helvetica and Arial */
} fsvg_font;

double fsvg_text_width(fsvg_font font, fsvg_str text);

typedef struct fsvg_label_text {
    fsvg_str text;               /* empty when there is no room for anything that helps */
    bool lacks_start, lacks_end; /* where an ellipsis goes */
} fsvg_label_text;

/* As much of the start of `text` as fits, ellipsis included. */
fsvg_label_text fsvg_cut_text(fsvg_font font, fsvg_str text, double width);
/* The most helpful form that fits. */
fsvg_label_text fsvg_fit_name(fsvg_font font, const fsvg_name_forms *forms, double width);

#endif
