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

/* The forms of a name that a browser chooses among, shortest first. */
typedef struct fsvg_wordings {
    fsvg_str items[3];
    size_t len;
} fsvg_wordings;

/* Those that some window would show in a frame that is `width` wide at the picture's own width.
 * For a frame that a zoom can widen, the telling form is among them whatever its length. */
fsvg_wordings fsvg_choose_wordings(fsvg_font font, const fsvg_name_forms *forms, double width,
                                   bool can_widen);

/* How much wider or narrower than the picture a window may be. */
#define FSVG_WIDEST_WINDOW 2.2
#define FSVG_NARROWEST_WINDOW 0.22

#endif
