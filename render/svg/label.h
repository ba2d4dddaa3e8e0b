/* What to write on a frame that is too narrow for its whole name. */
#ifndef FSVG_RENDER_SVG_LABEL_H
#define FSVG_RENDER_SVG_LABEL_H

#include "base/arena.h"

/* Ever shorter forms of a name. Each of the last two may equal the one before. */
typedef struct fsvg_name_forms {
    fsvg_str whole;   /* io/netty/handler/codec/http/HttpObjectDecoder.decode(ByteBuf) */
    fsvg_str telling; /* HttpObjectDecoder.decode */
    fsvg_str last;    /* decode, the end of `telling` */
} fsvg_name_forms;

/* The forms borrow from `name` and `arena`. */
fsvg_status fsvg_shorten_function(fsvg_str name, fsvg_arena *arena, fsvg_name_forms *forms);
fsvg_name_forms fsvg_shorten_path(fsvg_str path);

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
