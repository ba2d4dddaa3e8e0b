/* Colours, and the scales that pictures and pages share. */
#ifndef FSVG_RENDER_COLOR_COLOR_H
#define FSVG_RENDER_COLOR_COLOR_H

#include "base/output.h"

typedef uint32_t fsvg_color; /* 0xRRGGBB */

#define FSVG_BLACK 0x000000u
#define FSVG_WHITE 0xffffffu
#define FSVG_NEUTRAL 0xd5d2ccu /* the root, and whatever belongs to no category */

static inline fsvg_color fsvg_rgb(unsigned red, unsigned green, unsigned blue)
{
    return red << 16 | green << 8 | blue;
}

/* Reads `#rgb`, `#rrggbb` or `rgb(r,g,b)`. */
bool fsvg_parse_color(fsvg_str text, fsvg_color *color);
void fsvg_put_color(fsvg_output *out, fsvg_color color); /* #rrggbb */

/* `share` is how much of `to` there is, from 0 to 1. */
fsvg_color fsvg_mix_colors(fsvg_color from, fsvg_color to, double share);
/* Whether white text reads better on it than black. The better one has a contrast above 4.5. */
bool fsvg_color_is_dark(fsvg_color color);

/* Light colours that can be told apart with any common colour blindness. The index wraps. */
enum {
    FSVG_CATEGORY_COUNT = 8
};
fsvg_color fsvg_category_color(size_t index);

/* From -4 for "removed" to 4 for "new". */
int fsvg_change_step(int64_t before, int64_t after);
fsvg_color fsvg_unchanged_color(void);
/* The changes at which a step darkens. */
enum {
    FSVG_CHANGE_SHADES = 3,
    FSVG_CHANGE_STEPS = 2 * FSVG_CHANGE_SHADES + 3,
};
extern const int fsvg_change_percents[FSVG_CHANGE_SHADES];

/* A heat map's cells are one colour at these opacities, so they suit a light and a dark page. */
#define FSVG_HEAT_COLOR 0xe0451bu
enum {
    FSVG_HEAT_SHADES = 8
};
extern const double fsvg_heat_shades[FSVG_HEAT_SHADES];

typedef struct fsvg_legend_entry {
    fsvg_color color;
    fsvg_str label;
} fsvg_legend_entry;

typedef struct fsvg_legend {
    const char *title; /* may be NULL */
    const fsvg_legend_entry *items;
    size_t len;
} fsvg_legend;

#define FSVG_CHANGE_TITLE "Change, callees included"

/* Fills `steps`, which it points to: blue for less and red for more, or the other way round. */
fsvg_legend fsvg_change_legend(bool negate, fsvg_legend_entry steps[FSVG_CHANGE_STEPS]);
/* For its middle entry, where a change within noise is drawn as none. */
#define FSVG_NOISE_LABEL "same, or noise"

#endif
