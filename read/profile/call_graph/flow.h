/* Inclusive costs are a flow: what enters a function leaves it as its own cost or through its
 * calls. Any flow is some paths plus some cycles. So the cycles are taken out (cycles.c), the rest
 * is cut into stacks (parcels.c), and each cycle is put back into stacks that pass through it
 * (splice.c).
 */
#ifndef FSVG_READ_PROFILE_CALL_GRAPH_FLOW_H
#define FSVG_READ_PROFILE_CALL_GRAPH_FLOW_H

#include "read/profile/call_graph/call_graph.h"

/* All sites of one function and callee. */
typedef struct fsvg_flow_edge {
    uint32_t function, callee;
    int64_t cost;
    int64_t acyclic; /* what is left of that without the cycles */
} fsvg_flow_edge;

typedef struct fsvg_flow_cycle {
    size_t first, len; /* in `cycle_edges`; each leads to the function of the next */
    int64_t cost;
} fsvg_flow_cycle;

/* A frame, by the edge that leaves it, and the path from there inwards. Paths share their ends. */
typedef struct fsvg_flow_step {
    uint32_t edge, inner, depth;
} fsvg_flow_step;

typedef struct fsvg_flow_stack {
    int64_t amount;
    uint32_t path;
    bool lacks_callers;
} fsvg_flow_stack;

typedef struct fsvg_flow {
    fsvg_arena arena;
    const fsvg_call_graph *graph;
    size_t budget;
    FSVG_VEC(fsvg_flow_edge) edges; /* each has a cost */
    uint32_t *lightest_first;       /* edges */
    /* By function: what it costs beyond what calls to it do, and so owes to no caller. Approximate,
     * since calls in cycles can add up past 2^63. */
    double *uncalled;

    FSVG_VEC(fsvg_flow_cycle) cycles;
    fsvg_ids cycle_edges;
    fsvg_ids callees_first; /* functions */

    FSVG_VEC(fsvg_flow_step) steps;
    FSVG_VEC(fsvg_flow_stack) stacks;
    bool is_short; /* the budget ran out before all cycles were back */
} fsvg_flow;

/* Replaces `*path`, which may be FSVG_NONE, with that path under one more caller. */
static inline fsvg_status fsvg_flow_extend(fsvg_flow *flow, uint32_t edge, uint32_t *path)
{
    fsvg_flow_step step = {edge, *path,
                           *path == FSVG_NONE ? 1 : flow->steps.items[*path].depth + 1};
    *path = (uint32_t)flow->steps.len;
    return FSVG_PUSH(&flow->arena, flow->steps, step);
}

fsvg_status fsvg_flow_remove_cycles(fsvg_flow *flow);
fsvg_status fsvg_flow_make_stacks(fsvg_flow *flow);
fsvg_status fsvg_flow_splice_cycles(fsvg_flow *flow);

#endif
