#include "analyze/compare/moves.h"

#include <math.h>

#define NEXT_TO_NOTHING 0.05
#define NEARLY_ALL 0.75
#define MUCH 0.33

typedef struct neighbour {
    bool calls;    /* the function */
    double called; /* by it: the growth of those calls */
} neighbour;

static double growth(const fsvg_variation *v, double sign, int64_t before, int64_t after)
{
    return sign * (fsvg_side_mean(v, FSVG_AFTER, (double)after) -
                   v->drift * fsvg_side_mean(v, FSVG_BEFORE, (double)before));
}

/* The work that may have changed its place: the function's, its callers' own, and their calls of
 * its callees. */
static fsvg_status estimate_around(fsvg_variation *variation, uint32_t function,
                                   const neighbour *around, fsvg_arena *scratch,
                                   fsvg_estimate *estimate)
{
    const fsvg_summary *summary = variation->summary;
    const fsvg_tree *tree = &summary->tree;
    const uint32_t *by_frame = summary->functions.by_frame;
    const fsvg_int64s *weights = &fsvg_shown_metric(summary->profile)->by_sample;
    FSVG_VEC(bool) is_inside = {0};
    FSVG_TRY(FSVG_EXTEND(scratch, is_inside, tree->count));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        uint32_t callee = by_frame[tree->frame[node]], caller = by_frame[tree->frame[parent]];
        is_inside.items[node] = is_inside.items[parent] || callee == function ||
                                (callee != FSVG_NONE && caller != FSVG_NONE &&
                                 around[caller].calls && around[callee].called > 0);
    }
    fsvg_run_sums sums = {0};
    for (size_t i = 0; i < weights->len; i++) {
        fsvg_sample sample = summary->profile->samples.items[i];
        uint32_t leaf = by_frame[tree->frame[sample.stack]];
        if (is_inside.items[sample.stack] || (leaf != FSVG_NONE && around[leaf].calls))
            sums.by_run[sample.side][variation->run_by_labels[sample.labels]] +=
                (double)weights->items[i];
    }
    FSVG_RELEASE(scratch, is_inside);
    *estimate = fsvg_estimate_part(variation, &sums);
    return FSVG_OK;
}

fsvg_status fsvg_is_moved_work(fsvg_variation *variation, uint32_t function, double sign,
                               fsvg_arena *scratch, bool *has_moved)
{
    const fsvg_tree *tree = &variation->summary->tree;
    const fsvg_functions *functions = &variation->summary->functions;
    const fsvg_function *own = &functions->items[function];
    double whole = growth(variation, sign, own->before.total, own->cost.total);
    double kept = sign > 0 ? growth(variation, -1, own->before.total, 0)
                           : growth(variation, 1, 0, own->cost.total);
    *has_moved = false;
    if (kept > NEXT_TO_NOTHING * whole)
        return FSVG_OK;

    FSVG_VEC(neighbour) around = {0};
    FSVG_TRY(FSVG_EXTEND(scratch, around, functions->len));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t callee = functions->by_frame[tree->frame[node]];
        uint32_t caller = functions->by_frame[tree->frame[tree->parent[node]]];
        if (callee == caller || callee == FSVG_NONE || caller == FSVG_NONE)
            continue;
        around.items[caller].calls |= callee == function;
        if (caller == function)
            around.items[callee].called +=
                growth(variation, sign, tree->before_total[node], tree->total[node]);
    }
    double from_callers = 0, from_callees = 0;
    for (size_t i = 0; i < functions->len; i++) {
        const fsvg_function *other = &functions->items[i];
        double gained = growth(variation, sign, other->before.total, other->cost.total);
        if (around.items[i].calls)
            from_callers += fmax(-growth(variation, sign, other->before.self, other->cost.self), 0);
        from_callees += fmax(around.items[i].called - fmax(gained, 0), 0);
    }
    *has_moved = from_callers + from_callees >= NEARLY_ALL * whole;
    if (!*has_moved && from_callers + from_callees >= MUCH * whole) {
        fsvg_estimate rest;
        FSVG_TRY(estimate_around(variation, function, around.items, scratch, &rest));
        *has_moved = sign * rest.change <= rest.margin ||
                     (!variation->sides->is_normalized && sign * (rest.after - rest.before) <= 0);
    }
    FSVG_RELEASE(scratch, around);
    return FSVG_OK;
}
