/* How a profile's weight divides among the values of each label. */
#ifndef FSVG_ANALYZE_PROFILE_BREAKDOWN_H
#define FSVG_ANALYZE_PROFILE_BREAKDOWN_H

#include "model/profile.h"

typedef struct fsvg_label_share {
    fsvg_str value;
    int64_t weight, before; /* `before` is 0 unless the profile is a comparison */
} fsvg_label_share;

typedef struct fsvg_label_shares {
    fsvg_str key;
    const fsvg_label_share *items; /* heaviest first; samples without the key are in none */
    size_t len;
} fsvg_label_shares;

typedef struct fsvg_breakdown {
    const fsvg_label_shares *items; /* in order of their keys */
    size_t len;
} fsvg_breakdown;

/* Values with no weight in `metric` are left out. Borrows from `profile` and `arena`. */
fsvg_status fsvg_break_down(const fsvg_profile *profile, uint32_t metric, fsvg_arena *arena,
                            fsvg_breakdown *breakdown);

#endif
