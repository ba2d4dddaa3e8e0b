/* Which metric each event adds to, and which is shown. Different events never add up. */
#ifndef FSVG_READ_PROFILE_PERF_TALLIES_H
#define FSVG_READ_PROFILE_PERF_TALLIES_H

#include "read/profile/perf/events.h"
#include "read/reader.h"

/* Set `reader` and leave the rest zero. */
typedef struct fsvg_perf_tallies {
    fsvg_reader *reader;
    fsvg_intern names;
    FSVG_VEC(struct fsvg_perf_tally) list; /* by name */
    uint32_t shown;                        /* the best so far, which `samples` counts */
    uint32_t count_metric;
    bool has_filtered;
} fsvg_perf_tallies;

/* Finds the tally for an event as `name` spells it, or adds it. FSVG_NONE leaves its samples out.
 */
fsvg_status fsvg_perf_find_tally(fsvg_perf_tallies *tallies, fsvg_str name,
                                 const fsvg_perf_event *event, bool has_period, uint32_t *id);

typedef struct fsvg_perf_observation {
    fsvg_sample sample;
    int64_t time, period;
    bool is_truncated;
} fsvg_perf_observation;

fsvg_status fsvg_perf_add_to_tally(fsvg_perf_tallies *tallies, uint32_t id,
                                   const fsvg_perf_observation *seen);

/* Whether some event is the one that --metric names. */
bool fsvg_perf_shows_choice(const fsvg_perf_tallies *tallies);

/* Says what each metric means, chooses one, and tells the user of the others. */
fsvg_status fsvg_perf_finish_tallies(fsvg_perf_tallies *tallies);

#endif
