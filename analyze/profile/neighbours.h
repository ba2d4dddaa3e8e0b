/* The rows next to the middle of a sandwich (analyze/profile/sandwich.h), added up by function. */
#ifndef FSVG_ANALYZE_PROFILE_NEIGHBOURS_H
#define FSVG_ANALYZE_PROFILE_NEIGHBOURS_H

#include "analyze/profile/functions.h"

typedef struct fsvg_neighbour {
    int64_t weight, before;
} fsvg_neighbour;

/* By function, and then one more: the weight with no caller, or with no callee. Each adds up to the
 * total of the chosen frames. */
typedef struct fsvg_neighbours {
    fsvg_neighbour *callers, *callees;
} fsvg_neighbours;

fsvg_status fsvg_find_neighbours(const fsvg_tree *tree, const fsvg_functions *functions,
                                 const bool *chosen, fsvg_arena *arena,
                                 fsvg_neighbours *neighbours);

#endif
