/* Activity as a heat map shows it: in no more cells than there is room for, each with the function
 * that is hottest in it. */
#ifndef FSVG_ANALYZE_PROFILE_HEAT_H
#define FSVG_ANALYZE_PROFILE_HEAT_H

#include "analyze/profile/activity.h"

typedef struct fsvg_heat_cell {
    int64_t weight;
    uint32_t hottest; /* by self weight: an index in the function table, or FSVG_NONE */
} fsvg_heat_cell;

typedef struct fsvg_heat_map {
    fsvg_heat_grid grid;
    const fsvg_heat_cell *cells; /* fsvg_heat_cell_count of them */
    int64_t most;                /* the largest weight */
} fsvg_heat_map;

/* `max_cells` is 0 for the activity's own grid, which must have columns. */
fsvg_status fsvg_map_heat(const fsvg_activity *activity, size_t max_cells, fsvg_arena *arena,
                          fsvg_heat_map *map);

/* Fails with a message if the profile can have no heat map. */
fsvg_status fsvg_require_heat(const fsvg_profile *profile, fsvg_error *err);

#endif
