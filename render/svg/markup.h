/* Small pieces of markup that every layout writes. */
#ifndef FSVG_RENDER_SVG_MARKUP_H
#define FSVG_RENDER_SVG_MARKUP_H

#include "render/svg/drawing.h"

#define FSVG_XHTML "http://www.w3.org/1999/xhtml"
/* Of the element around a frame's HTML labels, without the closing bracket. */
#define FSVG_LABELS_START "<foreignObject width=\"100%\""

/* A large graph has some hundred thousand small numbers, so these avoid the general routines. */
void fsvg_put_digits(fsvg_output *out, uint64_t number);
void fsvg_put_short_number(fsvg_output *out, double number, int decimals);

/* Each writes ` name="value"`. They are always inlined, so that the name's length is a constant. */
#define FSVG_INLINE static inline __attribute__((always_inline))

FSVG_INLINE void fsvg_put_attribute_start(fsvg_output *out, const char *name)
{
    fsvg_put_char(out, ' ');
    fsvg_put(out, name);
    fsvg_put(out, "=\"");
}

FSVG_INLINE void fsvg_put_pixels(fsvg_output *out, const char *name, double pixels)
{
    fsvg_put_attribute_start(out, name);
    fsvg_put_short_number(out, pixels, 1);
    fsvg_put_char(out, '"');
}

FSVG_INLINE void fsvg_put_percent(fsvg_output *out, const char *name, double share, int decimals)
{
    fsvg_put_attribute_start(out, name);
    fsvg_put_short_number(out, share * 100, decimals);
    fsvg_put(out, "%\"");
}

FSVG_INLINE void fsvg_put_paint(fsvg_output *out, const char *name, fsvg_color color)
{
    fsvg_put_attribute_start(out, name);
    fsvg_put_color(out, color);
    fsvg_put_char(out, '"');
}

void fsvg_put_text_attribute(fsvg_output *out, const char *name, fsvg_str value);

/* The graph's prefix, a capital letter or "" for the kind of element, and a number. Links lead to
 * ids of no kind, and number 0 is the unzoomed graph. */
void fsvg_put_id(const fsvg_drawing *drawing, fsvg_output *out, const char *kind, uint32_t number);
/* A link's target draws nothing. An address that names it scrolls to `top`. */
void fsvg_put_target(const fsvg_drawing *drawing, uint32_t number, double top);
void fsvg_open_link(const fsvg_drawing *drawing, uint32_t number);

/* The outline of --stroke-color, as attributes, if there is one. */
void fsvg_put_stroke(const fsvg_drawing *drawing);
/* Whether a label needs to be white, as an attribute. */
void fsvg_put_label_paint(fsvg_output *out, fsvg_color fill);
void fsvg_put_label(fsvg_output *out, fsvg_label_text label);
/* An HTML label, of which a browser shows the longest wording that fits; templates/svg/graph.css
 * tells how. */
void fsvg_put_wordings(fsvg_output *out, const fsvg_wordings *wordings, bool needs_escaping,
                       bool is_white);
/* A node's exact total and, in a comparison, its earlier one. */
void fsvg_put_weights(fsvg_output *out, const fsvg_tree *tree, uint32_t node);

/* The start and end of what a frame's attribute file wraps it in. A frame with a link of its own
 * gets that; any other links to `target`, unless that is FSVG_NONE. */
void fsvg_open_frame(const fsvg_drawing *drawing, fsvg_look *look, uint32_t target);
void fsvg_close_frame(const fsvg_drawing *drawing, const fsvg_look *look, uint32_t target);

#endif
