/* Some profilers record a graph of calls, not stacks. This estimates stacks from one. */
#ifndef FSVG_READ_PROFILE_CALL_GRAPH_CALL_GRAPH_H
#define FSVG_READ_PROFILE_CALL_GRAPH_CALL_GRAPH_H

#include "read/reader.h"

/* What `function` spent at one line, or at all: itself if `callee` is FSVG_NONE, else in calls. */
typedef struct fsvg_cost_site {
    uint32_t function, callee;
    fsvg_located at; /* zero adds no frame */
} fsvg_cost_site;

/* Valgrind makes a function several, by whether it is already on the stack, and by its callers. */
typedef struct fsvg_level {
    uint32_t whole; /* the one of them that stands for all */
    bool is_reentry;
} fsvg_level;

typedef struct fsvg_call_graph {
    size_t function_count;
    const fsvg_cost_site *sites;
    size_t site_count;
    const fsvg_int64s *costs; /* by site, for one metric; may be shorter */
    const fsvg_level *levels; /* by function; NULL if the profiler does not mark re-entries */
} fsvg_call_graph;

/* Records stacks whose self costs are the graph's exactly. So is the inclusive cost of each
 * function that is not re-entered; which of its callers a cost came through is estimated. `budget`
 * bounds the frames in all stacks together; past it, stacks lose their outer callers and their
 * cycles. */
fsvg_status fsvg_estimate_stacks(fsvg_reader *reader, const fsvg_call_graph *graph, uint32_t metric,
                                 uint32_t labels, size_t budget);

#endif
