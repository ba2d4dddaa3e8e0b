/* The samples of each thread in order of time, as coarse trees. */
#ifndef FSVG_ANALYZE_PROFILE_LANES_H
#define FSVG_ANALYZE_PROFILE_LANES_H

#include "model/tree.h"

typedef struct fsvg_lane {
    fsvg_str process, thread; /* either may be empty */
    int64_t weight;
    fsvg_ids events; /* those with weight, in the order of adding */
} fsvg_lane;

typedef struct fsvg_lanes {
    const fsvg_lane *items; /* heaviest first */
    size_t len;
} fsvg_lanes;

/* Both work in the shown metric, and their results borrow from `profile` and `arena`. */
fsvg_status fsvg_find_lanes(const fsvg_profile *profile, fsvg_arena *arena, fsvg_lanes *lanes);

/* A node for each unbroken run of a frame that weighs at least `min_weight`; lighter runs stay in
 * their parent's `self`, and `*left_out` grows by their number. */
fsvg_status fsvg_lane_tree(const fsvg_profile *profile, const fsvg_lane *lane, int64_t min_weight,
                           fsvg_arena *arena, fsvg_tree *tree, size_t *left_out);

#endif
