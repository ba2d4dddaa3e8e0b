/* What a comparison knows of its two sides, beyond the profile that joins them. */
#ifndef FSVG_ANALYZE_COMPARE_SIDES_H
#define FSVG_ANALYZE_COMPARE_SIDES_H

#include "model/runs.h"

typedef struct fsvg_side_facts {
    fsvg_side_runs runs;
    fsvg_meaning meaning; /* of the shown metric, in the joined unit, before any normalizing */
    int64_t divisor;      /* of its weights, to give means per profile */
    double stretch;       /* what normalizing multiplied them by */
} fsvg_side_facts;

/* A function that the earlier side has under another name, or in another file. */
typedef struct fsvg_rename {
    fsvg_str before, after;
} fsvg_rename;

typedef FSVG_VEC(fsvg_rename) fsvg_renames;

typedef struct fsvg_sides {
    fsvg_side_facts by_side[2];
    bool is_normalized;
    bool has_moved; /* functions pair though their files or positions differ */
    fsvg_renames renames;
    fsvg_arena *arena; /* holds those, since a selection replaces the profile's own */
} fsvg_sides;

#endif
