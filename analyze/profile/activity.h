/* How much work there is in each stretch of time. Heat maps and the finding on bursts share one
 * grid: time runs down a column of cells, which is usually a second, and then on to the next.
 *
 * Activity is the weight of the events that do not end in an idle function. A sample counts in the
 * cell of its instant, and a span is spread over the cells that it crosses. */
#ifndef FSVG_ANALYZE_PROFILE_ACTIVITY_H
#define FSVG_ANALYZE_PROFILE_ACTIVITY_H

#include "analyze/profile/clock.h"
#include "analyze/profile/summary.h"

typedef struct fsvg_heat_grid {
    int64_t origin;     /* the time of the first event */
    int64_t span, cell; /* nanoseconds: to the end of the last event, and of one cell */
    uint32_t rows, columns;
} fsvg_heat_grid;

/* The cells that the recording reaches; the last column may have fewer than the others. */
static inline size_t fsvg_heat_cell_count(const fsvg_heat_grid *grid)
{
    return grid->columns ? (size_t)((grid->span - 1) / grid->cell + 1) : 0;
}

/* An event that is not idle. */
typedef struct fsvg_work {
    int64_t start, end; /* from the grid's origin */
    int64_t weight;
    uint32_t stack;
} fsvg_work;

/* Its weight from one time up to another. */
static inline double fsvg_work_within(fsvg_work work, int64_t from, int64_t to)
{
    int64_t inside = FSVG_MIN(work.end, to) - FSVG_MAX(work.start, from);
    return inside > 0 ? (double)work.weight * (double)inside / (double)(work.end - work.start) : 0;
}

typedef struct fsvg_activity {
    const fsvg_summary *summary;
    fsvg_heat_grid grid;
    int64_t *cells;           /* by column * rows + row */
    FSVG_VEC(fsvg_work) work; /* what they are the sums of */
    int64_t total, idle;
} fsvg_activity;

/* In the summary's metric. It lives as long as `arena`, and is empty if there is no grid. */
fsvg_status fsvg_measure_activity(const fsvg_summary *summary, fsvg_arena *arena,
                                  fsvg_activity *activity);

/* The same as `cells`, on another grid over the same span. */
fsvg_status fsvg_sum_cells(const fsvg_activity *activity, const fsvg_heat_grid *grid,
                           fsvg_arena *arena, int64_t **cells);

/* The cells from `first` up to `end`, as --range takes them: "1.52s..1.54s". */
fsvg_short_text fsvg_cells_text(const fsvg_profile *profile, const fsvg_heat_grid *grid,
                                size_t first, size_t end);

#endif
