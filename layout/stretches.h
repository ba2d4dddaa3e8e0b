/* A chart in time order whose calls are too short to draw one by one. Neighbouring short calls form
 * a stretch, for as long as one function dominates them, and each stretch is merged like a flame
 * graph with its heaviest part first. Weights stay exact; only the order inside a stretch is lost.
 */
#ifndef FSVG_LAYOUT_STRETCHES_H
#define FSVG_LAYOUT_STRETCHES_H

#include "model/tree.h"

/* In weights. */
typedef struct fsvg_stretching {
    int64_t short_call; /* calls under this are merged */
    int64_t step;       /* over which it is judged which function dominates */
    int64_t longest;    /* of a stretch, and so the furthest that a call moves */
} fsvg_stretching;

/* `chart` is from fsvg_tree_in_time_order. `merged` borrows from it and from `arena`. */
fsvg_status fsvg_merge_short_calls(const fsvg_tree *chart, fsvg_stretching limits,
                                   fsvg_arena *arena, fsvg_tree *merged);

#endif
