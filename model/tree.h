/* The weighted tree that every layout draws, for profiles and sizes alike: one metric's view of a
 * profile. Node 0 is the root, and a parent comes before its children; siblings are in no
 * particular order. Nodes with a total of 0 may be present. */
#ifndef FSVG_MODEL_TREE_H
#define FSVG_MODEL_TREE_H

#include "model/profile.h"

typedef struct fsvg_tree {
    size_t count;
    const uint32_t *parent, *frame;
    const int64_t *self, *total;
    const int64_t *before_self, *before_total; /* NULL unless the profile is a comparison */
    /* NULL unless a comparison was pruned: by node, the larger self weights that it stands for. */
    const int64_t *larger_self;
    const int64_t *start; /* NULL unless in time order: the weight to the left of each node */
    const fsvg_frames *frames;
    const char *unit;
    int scale;     /* weights are in 10^-scale of the unit */
    size_t pruned; /* nodes with weight that model/pruned.h left out */
} fsvg_tree;

/* Takes each node's own weight, and adds up the totals. `before` may be NULL. */
fsvg_status fsvg_tree_set_weights(fsvg_tree *tree, const int64_t *after, const int64_t *before,
                                  fsvg_arena *arena);

/* A node for each stack, with the stack's id. The tree borrows from both `profile`, which must
 * not change, and `arena`. */
fsvg_status fsvg_tree_merged(const fsvg_profile *profile, uint32_t metric, fsvg_arena *arena,
                             fsvg_tree *tree);

/* A node for each unbroken run of a frame: only neighbours merge. Threads follow one another, each
 * in order of time. Fails if the profile has no order. */
fsvg_status fsvg_tree_in_time_order(const fsvg_profile *profile, uint32_t metric, fsvg_arena *arena,
                                    fsvg_tree *tree, fsvg_error *err);

#endif
