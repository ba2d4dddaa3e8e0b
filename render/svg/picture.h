/* How a picture is to look. The zero value is the default, of the whole and of each field. */
#ifndef FSVG_RENDER_SVG_PICTURE_H
#define FSVG_RENDER_SVG_PICTURE_H

#include "layout/visible.h"
#include "render/color/color.h"

typedef enum fsvg_layout {
    FSVG_LAYOUT_DEFAULT, /* a flame graph, unless the command has another */
    FSVG_LAYOUT_FLAME,
    FSVG_LAYOUT_ICICLE,
    FSVG_LAYOUT_TREEMAP,
    FSVG_LAYOUT_HEAT_MAP,
} fsvg_layout;

typedef enum fsvg_theme {
    FSVG_THEME_AUTO, /* light, or dark if the viewer prefers it */
    FSVG_THEME_LIGHT,
    FSVG_THEME_DARK,
} fsvg_theme;

typedef enum fsvg_palette {
    FSVG_PALETTE_DEFAULT,
    FSVG_PALETTE_WARM,
    FSVG_PALETTE_PACKAGE,
    FSVG_PALETTE_ORIGIN,
    /* flamegraph.pl's and inferno's. */
    FSVG_PALETTE_HOT,
    FSVG_PALETTE_MEM,
    FSVG_PALETTE_IO,
    FSVG_PALETTE_WAKEUP,
    FSVG_PALETTE_CHAIN,
    FSVG_PALETTE_JAVA,
    FSVG_PALETTE_JS,
    FSVG_PALETTE_PERL,
    FSVG_PALETTE_PYTHON,
    FSVG_PALETTE_RUST,
    FSVG_PALETTE_RED,
    FSVG_PALETTE_GREEN,
    FSVG_PALETTE_BLUE,
    FSVG_PALETTE_AQUA,
    FSVG_PALETTE_YELLOW,
    FSVG_PALETTE_PURPLE,
    FSVG_PALETTE_ORANGE,
} fsvg_palette;

typedef struct fsvg_optional_color {
    bool is_set;
    fsvg_color value;
} fsvg_optional_color;

typedef struct fsvg_background {
    bool is_set;
    fsvg_color top, bottom;
} fsvg_background;

typedef struct fsvg_min_width {
    bool is_set, is_percent; /* otherwise pixels; 0.1 of them by default */
    double value;
} fsvg_min_width;

typedef struct fsvg_picture {
    fsvg_layout layout;
    fsvg_order order;

    const char *title, *subtitle;
    const char *comment;  /* goes into the file, unseen */
    const char *encoding; /* named in the XML declaration */

    size_t width, row_height; /* pixels: 1200 and 16 */
    size_t image_height;      /* of a treemap or a heat map */
    fsvg_min_width min_width;
    const char *font;
    double font_size;  /* pixels: 12 */
    double font_width; /* the mean width of a glyph over the size */
    bool cuts_right;   /* labels are whole names cut at the right, not their telling part */

    const char *count_name; /* replaces the unit */
    const char *name_type;  /* starts the details line */
    double factor;          /* multiplies the counts shown */
    fsvg_decimal total;     /* the count that fills the width, if above the sum */
    bool negate;            /* more is blue, and less is red */

    fsvg_theme theme;
    fsvg_palette palette;
    bool color_by_ends, color_by_name,
        color_by_width;   /* --hash, --deterministic, --colordiffusion */
    uint64_t random_seed; /* colours at random unless 0 */
    fsvg_background background;
    fsvg_optional_color search_color, stroke_color, text_color;

    bool keeps_palette;         /* reads and rewrites palette.map */
    const char *attribute_file; /* --nameattr */

    bool no_javascript, is_fragment;
    const char *css_file;
    size_t max_bytes;
} fsvg_picture;

/* The weight of the narrowest frame that --minwidth allows, when `whole` fills `pixels`. */
int64_t fsvg_least_weight(const fsvg_picture *picture, double pixels, int64_t whole);

static inline double fsvg_picture_width(const fsvg_picture *picture)
{
    return picture->width ? (double)picture->width : 1200;
}

/* Whether the picture needs the order of the samples. */
static inline bool fsvg_picture_needs_order(const fsvg_picture *picture)
{
    return picture->layout == FSVG_LAYOUT_HEAT_MAP ||
           (picture->order == FSVG_ORDER_TIME && picture->layout != FSVG_LAYOUT_TREEMAP);
}

#endif
