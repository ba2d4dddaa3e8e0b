/* Colours that follow from a frame's name: our own, and those of flamegraph.pl and inferno. */
#ifndef FSVG_RENDER_COLOR_PALETTE_H
#define FSVG_RENDER_COLOR_PALETTE_H

#include "render/svg/picture.h"

/* The palette that the picture names, or else the one that its other options imply. */
fsvg_palette fsvg_picture_palette(const fsvg_picture *picture);

/* `name` keeps its `_[k]`-style mark, and is empty for the root. */
fsvg_color fsvg_name_color(const fsvg_picture *picture, fsvg_str name);

/* Redder for a larger share, from 0 to 1. */
fsvg_color fsvg_width_color(double share);

/* flamegraph.pl's colour for a change, among changes of up to `largest` either way. */
fsvg_color fsvg_own_change_color(int64_t change, int64_t largest);

/* Reads `yellow`, `blue`, `green`, `grey` or a colour. */
bool fsvg_parse_background(fsvg_str text, fsvg_background *background);
/* Not set for our own palettes. */
fsvg_background fsvg_palette_background(fsvg_palette palette);

#endif
