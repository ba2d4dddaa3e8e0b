/* The rows next to the middle of a sandwich (analyze/profile/sandwich.h), added up by function. */
#ifndef FSVG_ANALYZE_PROFILE_NEIGHBOURS_H
#define FSVG_ANALYZE_PROFILE_NEIGHBOURS_H

#include "analyze/profile/breakdown.h"
#include "analyze/profile/functions.h"

/* Each adds up to the total of the chosen frames, with `[no caller]` and `[self]`. */
typedef struct fsvg_neighbours {
    fsvg_label_shares callers, callees;
} fsvg_neighbours;

fsvg_status fsvg_find_neighbours(const fsvg_tree *tree, const fsvg_functions *functions,
                                 const bool *chosen, fsvg_arena *arena,
                                 fsvg_neighbours *neighbours);

#endif
