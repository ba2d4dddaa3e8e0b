/* A tree turned over: each function's self weight, and then its callers. */
#ifndef FSVG_ANALYZE_PROFILE_BOTTOM_UP_H
#define FSVG_ANALYZE_PROFILE_BOTTOM_UP_H

#include "model/tree.h"

/* `tree` is a merged tree, perhaps a comparison. A node lighter than `min_total` is not opened, so
 * this costs far less than reversing every stack. The result borrows from `tree`'s frames and from
 * `arena`. */
fsvg_status fsvg_turn_bottom_up(const fsvg_tree *tree, int64_t min_total, fsvg_arena *arena,
                                fsvg_tree *turned);

#endif
