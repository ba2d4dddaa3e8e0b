/* Whether a frame's change is within noise, from its two weights alone, so that any view of a
 * comparison can ask. analyze/compare/variation.h fits the constants to the runs. */
#ifndef FSVG_ANALYZE_COMPARE_NOISE_H
#define FSVG_ANALYZE_COMPARE_NOISE_H

#include "model/profile.h"

/* Standard deviations between runs, as shares of the weight, where runs are too few to tell. */
#define FSVG_TYPICAL_OF_TOTAL 0.12
#define FSVG_TYPICAL_OF_FUNCTION 0.08

/* Weights are the shown metric's stored digits. */
typedef struct fsvg_noise {
    double drift; /* what the machine's speed alone multiplies the earlier side by */
    /* By fsvg_side. A weight w adds counting * w + spread * w * w to the square of the margin. */
    double counting[2], spread[2];
} fsvg_noise;

/* `noise` is NULL for exact data. */
static inline bool fsvg_is_noise(const fsvg_noise *noise, int64_t before, int64_t after)
{
    if (!noise)
        return false;
    double was = (double)before, is = (double)after, change = is - noise->drift * was;
    double square = was * (noise->counting[FSVG_BEFORE] + noise->spread[FSVG_BEFORE] * was) +
                    is * (noise->counting[FSVG_AFTER] + noise->spread[FSVG_AFTER] * is);
    return change * (is - was) <= 0 || change * change <= square;
}

#endif
