/* All the callers and all the callees of some functions, wherever in the tree they appear. */
#ifndef FSVG_ANALYZE_PROFILE_SANDWICH_H
#define FSVG_ANALYZE_PROFILE_SANDWICH_H

#include "model/tree.h"

/* Each stack is cut at its outermost chosen frame, so recursion counts once. In both trees the
 * root's children are the chosen frames, with the same ids and totals: the sandwich's middle row.
 * Below them `callers` leads towards the program's entry, and `callees` towards the leaves. */
typedef struct fsvg_sandwich {
    fsvg_tree callers, callees;
} fsvg_sandwich;

/* `tree` is a merged tree, perhaps a comparison. `chosen` is by frame id: from fsvg_match_frames,
 * or where fsvg_functions.by_frame equals one function. A node lighter than `min_total` (on both
 * sides) is present but not opened: its weight stays in its `self`. That makes a coarse sandwich
 * cheap; 0 keeps everything, but for callers over 256 rows away when there are tens of millions of
 * them. The trees borrow from `tree`'s frames and from `arena`. */
fsvg_status fsvg_make_sandwich(const fsvg_tree *tree, const bool *chosen, int64_t min_total,
                               fsvg_arena *arena, fsvg_sandwich *sandwich);

#endif
