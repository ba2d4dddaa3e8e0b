/* How self weight divides among packages. */
#ifndef FSVG_ANALYZE_PROFILE_PACKAGES_H
#define FSVG_ANALYZE_PROFILE_PACKAGES_H

#include "analyze/profile/breakdown.h"
#include "analyze/profile/findings.h"

#define FSVG_NO_PACKAGE "[no package]"

/* A share's id is its package. Borrows from `summary` and `arena`, as the tree does. */
fsvg_status fsvg_weigh_packages(const fsvg_summary *summary, fsvg_arena *arena,
                                fsvg_label_shares *packages);

/* Packages under the root, and in each its functions. */
typedef struct fsvg_package_tree {
    fsvg_tree tree;
    const uint32_t *origins; /* by frame of `tree`: a group's package, else the summary's frame */
} fsvg_package_tree;

fsvg_status fsvg_grow_package_tree(const fsvg_summary *summary, fsvg_arena *arena,
                                   fsvg_package_tree *packages);

#endif
