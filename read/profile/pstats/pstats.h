/* What Python's cProfile and profile modules save: figures for each function, and for each pair of
 * a caller and a callee. Times are nanoseconds. */
#ifndef FSVG_READ_PROFILE_PSTATS_PSTATS_H
#define FSVG_READ_PROFILE_PSTATS_PSTATS_H

#include "read/profile/call_graph/call_graph.h"

enum {
    FSVG_PSTATS_ROUNDING = 500 /* the most in a function's figures */
};

typedef struct fsvg_pstats_function {
    fsvg_str file, name;
    uint64_t name_key; /* equal for those of one file and name */
    uint32_t line;
    int64_t calls, primitive_calls; /* the latter leave out those made while it was running */
    int64_t own, total;             /* a moment counts once, however deep the recursion */
    bool is_root;                   /* some of its calls have no recorded caller */
    fsvg_located at;
    size_t first_call, call_count; /* those to it */
} fsvg_pstats_function;

typedef struct fsvg_pstats_call {
    uint32_t caller, callee;
    int64_t count, total;
} fsvg_pstats_call;

typedef struct fsvg_pstats {
    FSVG_VEC(fsvg_pstats_function) functions;
    FSVG_VEC(fsvg_pstats_call) calls;
    bool has_untimed_calls; /* whose `total` is estimated from their count */
    bool ends_with_unsaved; /* the last function stands for those that were not saved */
    /* The calls that function `f` makes, longest first, are by_caller[first_made[f]] up to
     * by_caller[first_made[f + 1]]. */
    uint32_t *by_caller, *first_made;
} fsvg_pstats;

bool fsvg_pstats_sniff(fsvg_str head);
/* Takes all of the reader's input. Sets everything but `at` and the index by caller. */
fsvg_status fsvg_pstats_parse(fsvg_reader *reader, fsvg_pstats *stats);

/* Adds a function for those that cProfile did not save, unless the totals do not add up. Its own
 * time is left to fsvg_pstats_flatten. */
fsvg_status fsvg_pstats_add_unsaved(fsvg_reader *reader, fsvg_pstats *stats);

static inline bool fsvg_pstats_is_recursive(const fsvg_pstats_function *function)
{
    return function->calls > function->primitive_calls;
}

/* A call graph without cycles. Its first functions are those of the profile. */
typedef struct fsvg_pstats_graph {
    size_t function_count;
    FSVG_VEC(fsvg_cost_site) sites;
    fsvg_int64s costs;
    bool is_short; /* there was too much recursion to give every function its total */
} fsvg_pstats_graph;

/* Makes a graph whose stacks give each function its own and its total time. Times of calls that do
 * not add up are corrected in `stats`. */
fsvg_status fsvg_pstats_flatten(fsvg_arena *arena, fsvg_pstats *stats, fsvg_pstats_graph *graph);

#endif
