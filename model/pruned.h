/* A merged tree without the nodes that no flame graph of it would draw. Of the millions of nodes in
 * a large profile only thousands are wide enough, and the rest need never get a total. */
#ifndef FSVG_MODEL_PRUNED_H
#define FSVG_MODEL_PRUNED_H

#include "model/tree.h"

/* Like fsvg_tree_merged, for the shown metric. Nodes with a total of at least `least` keep their
 * weights and their children. A lighter one may become a leaf with the weight of all that was below
 * it, and `tree->pruned` counts what went. In a comparison that total is of both sides. */
fsvg_status fsvg_tree_pruned(const fsvg_profile *profile, int64_t least, fsvg_arena *arena,
                             fsvg_tree *tree);

#endif
