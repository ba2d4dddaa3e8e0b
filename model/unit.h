/* Units are plain words. These few have a meaning; any other, such as "cycles", is a count. */
#ifndef FSVG_MODEL_UNIT_H
#define FSVG_MODEL_UNIT_H

#include "base/decimal.h"

#define FSVG_UNIT_SAMPLES "samples"
#define FSVG_UNIT_BYTES "bytes"
#define FSVG_UNIT_NANOSECONDS "nanoseconds"
#define FSVG_UNIT_MICROSECONDS "microseconds"
#define FSVG_UNIT_MILLISECONDS "milliseconds"
#define FSVG_UNIT_SECONDS "seconds"

/* Whether `unit` is a time, and if so the power of ten that turns it into nanoseconds. */
bool fsvg_unit_is_time(const char *unit, int *places);
/* Whether the two measure the same thing, and if so the power of ten from one to the other. */
bool fsvg_unit_converts(const char *from, const char *to, int *places);
/* "cycle" for "cycles", "cache-miss" for "cache-misses". A word that we do not know stays. */
fsvg_short_text fsvg_unit_singular(const char *unit);

#endif
