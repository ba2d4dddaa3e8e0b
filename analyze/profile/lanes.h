/* The samples of each thread in order of time, as coarse trees. */
#ifndef FSVG_ANALYZE_PROFILE_LANES_H
#define FSVG_ANALYZE_PROFILE_LANES_H

#include "model/tree.h"

/* A thread is its process, its name and its id together, since names repeat. */
typedef struct fsvg_threads {
    const uint32_t *by_labels; /* an index in `titles` */
    fsvg_strs titles;          /* "nginx · worker 4012"; the first, empty, is for no thread */
} fsvg_threads;

typedef struct fsvg_lane {
    fsvg_str title;
    int64_t weight;
    fsvg_ids events; /* those with weight, in the order of adding */
} fsvg_lane;

typedef struct fsvg_lanes {
    const fsvg_lane *items; /* heaviest first */
    size_t len;
} fsvg_lanes;

/* All results borrow from `profile` and `arena`, and weights are in the shown metric. */

fsvg_status fsvg_find_threads(const fsvg_profile *profile, fsvg_arena *arena,
                              fsvg_threads *threads);
/* Those that have any weight. It needs no order. */
fsvg_status fsvg_count_threads(const fsvg_profile *profile, fsvg_arena *arena, size_t *count);

fsvg_status fsvg_find_lanes(const fsvg_profile *profile, fsvg_arena *arena, fsvg_lanes *lanes);

/* The nanoseconds from one sample of a thread to its next, while it runs; 1 if that is unknown. */
fsvg_status fsvg_usual_interval(const fsvg_profile *profile, const fsvg_lanes *lanes,
                                fsvg_arena *arena, int64_t *interval);

/* A node for each unbroken run of a frame that weighs at least `min_weight`; lighter runs stay in
 * their parent's `self`, and `*left_out` grows by their number. */
fsvg_status fsvg_lane_tree(const fsvg_profile *profile, const fsvg_lane *lane, int64_t min_weight,
                           fsvg_arena *arena, fsvg_tree *tree, size_t *left_out);

#endif
