/* How a profile's weight divides among the values of each label. */
#ifndef FSVG_ANALYZE_PROFILE_BREAKDOWN_H
#define FSVG_ANALYZE_PROFILE_BREAKDOWN_H

#include "model/tree.h"

typedef struct fsvg_label_share {
    fsvg_str value;
    int64_t weight, before; /* `before` is 0 unless the profile is a comparison */
    uint32_t id; /* of a package or function; FSVG_NONE for a row that stands for the rest */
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

/* Each replaces the items by a list in `arena`. */

/* Heaviest first, on either side of a comparison, and without those that weigh nothing. */
fsvg_status fsvg_rank_shares(fsvg_label_shares *shares, fsvg_arena *arena);
/* Adds `[no KEY]` for what a label's values leave of the tree's total, so that the rows add up. */
fsvg_status fsvg_complete_shares(fsvg_label_shares *shares, const fsvg_tree *tree,
                                 fsvg_arena *arena);
/* Leaves at most `most`, of which the last is then `[N others]`. */
fsvg_status fsvg_shorten_shares(fsvg_label_shares *shares, size_t most, fsvg_arena *arena);

#endif
