/* Which functions a change is due to. */
#ifndef FSVG_ANALYZE_COMPARE_CAUSES_H
#define FSVG_ANALYZE_COMPARE_CAUSES_H

#include "analyze/compare/variation.h"

/* A function's change, with its callees. */
typedef struct fsvg_culprit {
    uint32_t function;
    uint32_t through; /* the callee that holds most of it, or FSVG_NONE */
    fsvg_estimate estimate;
    bool is_past_limit;
    double share; /* of its change that the causes found before it do not hold */
} fsvg_culprit;

typedef FSVG_VEC(fsvg_culprit) fsvg_culprits;

typedef struct fsvg_change_causes {
    fsvg_culprits grown, shrunk;
    bool has_moves; /* some change was only work that moved: see analyze/compare/moves.h */
    /* Of the changes that are not known to pass the limit, the one that may be the largest. */
    fsvg_culprit doubt;
} fsvg_change_causes;

/* `limit` is a percentage of the earlier total. */
fsvg_status fsvg_attribute_change(fsvg_variation *variation, fsvg_decimal limit,
                                  fsvg_arena *scratch, fsvg_change_causes *found);

/* Whether `change` is more than `percent` of `whole`. Exactly so much is not. */
bool fsvg_is_past_limit(double change, double whole, fsvg_decimal percent);

#endif
