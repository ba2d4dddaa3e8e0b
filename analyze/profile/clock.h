/* When a profile's events start and how long they last. */
#ifndef FSVG_ANALYZE_PROFILE_CLOCK_H
#define FSVG_ANALYZE_PROFILE_CLOCK_H

#include "model/profile.h"

/* Of the earliest event on that side, from which ranges count; INT64_MAX if none has a time. */
int64_t fsvg_first_time(const fsvg_profile *profile, fsvg_side side);

typedef struct fsvg_clock {
    const fsvg_metric *lengths; /* whose weights are the lengths of spans; NULL for instants */
    int places;                 /* from those weights to nanoseconds */
} fsvg_clock;

fsvg_clock fsvg_clock_of(const fsvg_profile *profile);
/* The same for instants too, which stand for a time without lasting it. The shown metric is tried
 * first. */
fsvg_clock fsvg_first_time_metric(const fsvg_profile *profile);
/* In nanoseconds, and at least 1. */
int64_t fsvg_event_length(fsvg_clock clock, size_t event);

/* To three figures, without zeros that say nothing: "2 s", "1.5 s". */
fsvg_short_text fsvg_round_time_text(int64_t nanoseconds);

#endif
