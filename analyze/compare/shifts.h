/* Functions that are known only by a line or a serial number, which an edit above them shifts. */
#ifndef FSVG_ANALYZE_COMPARE_SHIFTS_H
#define FSVG_ANALYZE_COMPARE_SHIFTS_H

#include "model/profile.h"

/* `frames` has the later profile's frame for each of the earlier one's. Those that shifted get the
 * frame that they became. `after_count` frames are the later profile's own, and its runs weigh
 * `growth` times as much. */
fsvg_status fsvg_follow_shifts(const fsvg_profile *before, const fsvg_profile *after,
                               size_t after_count, double growth, fsvg_arena *scratch,
                               uint32_t *frames);

#endif
