/* A smaller copy of a profile, with the same totals. */
#ifndef FSVG_ANALYZE_PROFILE_THIN_H
#define FSVG_ANALYZE_PROFILE_THIN_H

#include "model/tree.h"

#define FSVG_THINNED_FRAME "[others]"

typedef struct fsvg_thinning {
    int64_t min_weight; /* a lighter call is joined with its like into FSVG_THINNED_FRAME */
    bool drops_labels;
} fsvg_thinning;

typedef struct fsvg_thinned {
    fsvg_profile profile; /* never has an order */
    uint32_t *frames;     /* by old frame: the new one, or 0 if it is gone */
    size_t joined;        /* stacks with weight that are gone */
} fsvg_thinned;

/* `tree` is the profile's merged tree. Release `thinned->profile` whatever the outcome. */
fsvg_status fsvg_thin_profile(const fsvg_profile *profile, const fsvg_tree *tree,
                              fsvg_thinning thinning, fsvg_thinned *thinned);

#endif
