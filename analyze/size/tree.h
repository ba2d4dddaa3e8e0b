/* A bundle as the weighted tree that pictures are drawn from: modules, then packages or folders,
 * then sources. */
#ifndef FSVG_ANALYZE_SIZE_TREE_H
#define FSVG_ANALYZE_SIZE_TREE_H

#include "analyze/size/changes.h"
#include "model/tree.h"

/* What a node stands for, in the later build. Ids are FSVG_NONE where they do not apply. */
typedef struct fsvg_size_node {
    fsvg_sizes size;
    uint32_t module, source;
    uint32_t package; /* among the summary's, for a package's node and all below it */
    bool is_module;
    /* In a comparison: the bytes here, on either side, by how their sources moved in the build. */
    int64_t moved[FSVG_MOVES];
} fsvg_size_node;

typedef struct fsvg_size_tree {
    fsvg_tree tree;
    const fsvg_size_node *nodes;
} fsvg_size_tree;

typedef struct fsvg_size_tree_plan {
    const fsvg_size_comparison *comparison;
    fsvg_ids modules;                /* a sole one is the root itself */
    const fsvg_ids *earlier_modules; /* makes the tree a comparison; else NULL */
} fsvg_size_tree_plan;

/* `tree` lives as long as `arena`. */
fsvg_status fsvg_grow_size_tree(const fsvg_size_tree_plan *plan, fsvg_arena *arena,
                                fsvg_size_tree *tree);

#endif
