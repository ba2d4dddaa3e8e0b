#include "render/svg/picture.h"

#include <math.h>

int64_t fsvg_least_weight(const fsvg_picture *picture, double pixels, int64_t whole)
{
    fsvg_min_width min_width = picture->min_width;
    if (!min_width.is_set)
        min_width.value = picture->layout == FSVG_LAYOUT_TREEMAP ? 0 : 0.1;
    double share = min_width.value / (min_width.is_percent ? 100 : pixels);
    /* A frame of exactly that width stays, whichever way the product rounds. */
    double weight = ceil((double)whole * share * (1 - 1e-12));
    return weight < 0x1p63 ? FSVG_MAX((int64_t)weight, 1) : INT64_MAX;
}
