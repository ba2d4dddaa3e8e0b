#include "analyze/profile/heat.h"

/* Rows are joined first, so that a column stays a second for as long as it can. */
static fsvg_heat_grid coarsen(fsvg_heat_grid fine, size_t max_cells)
{
    fsvg_heat_grid grid = fine;
    while (max_cells > 0 && fsvg_heat_cell_count(&grid) > max_cells) {
        if (grid.rows == 1) {
            grid.cell = grid.cell > grid.span / 2 ? grid.span : grid.cell * 2;
            grid.columns = (uint32_t)fsvg_heat_cell_count(&grid);
        } else if (fine.rows % --grid.rows == 0) {
            grid.cell = fine.cell * (fine.rows / grid.rows);
        }
    }
    return grid;
}

/* Chains each function's work: `next` is by work, and `first` by function. Both count from 1. */
static fsvg_status chain_work(const fsvg_activity *activity, fsvg_arena *arena, uint32_t **first,
                              uint32_t **next)
{
    const fsvg_summary *summary = activity->summary;
    FSVG_TRY(FSVG_ALLOC(arena, *first, summary->functions.len));
    FSVG_TRY(FSVG_ALLOC(arena, *next, activity->work.len + 1));
    for (uint32_t i = 0; i < activity->work.len; i++) {
        uint32_t leaf =
            summary->functions.by_frame[summary->tree.frame[activity->work.items[i].stack]];
        if (leaf == FSVG_NONE)
            continue;
        (*next)[i + 1] = (*first)[leaf];
        (*first)[leaf] = i + 1;
    }
    return FSVG_OK;
}

/* Of one cell, while the functions are added up in turn. */
typedef struct contest {
    uint32_t function;
    double sum, best;
} contest;

static fsvg_status find_hottest(const fsvg_activity *activity, const fsvg_heat_grid *grid,
                                fsvg_arena *arena, fsvg_heat_cell *cells)
{
    uint32_t *first, *next;
    contest *contests;
    FSVG_TRY(chain_work(activity, arena, &first, &next));
    FSVG_TRY(FSVG_ALLOC(arena, contests, fsvg_heat_cell_count(grid)));
    for (uint32_t function = 0; function < activity->summary->functions.len; function++) {
        for (uint32_t i = first[function]; i > 0; i = next[i]) {
            fsvg_work work = activity->work.items[i - 1];
            for (int64_t cell = work.start / grid->cell; cell * grid->cell < work.end; cell++) {
                contest *in = &contests[cell];
                in->sum = in->function == function ? in->sum : 0;
                in->function = function;
                in->sum += fsvg_work_within(work, cell * grid->cell, (cell + 1) * grid->cell);
                cells[cell].hottest = in->sum > in->best ? function : cells[cell].hottest;
                in->best = FSVG_MAX(in->best, in->sum);
            }
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_map_heat(const fsvg_activity *activity, size_t max_cells, fsvg_arena *arena,
                          fsvg_heat_map *map)
{
    fsvg_heat_cell *cells;
    int64_t *weights;
    *map = (fsvg_heat_map){.grid = coarsen(activity->grid, max_cells)};
    size_t count = fsvg_heat_cell_count(&map->grid);
    FSVG_TRY(FSVG_ALLOC(arena, cells, count));
    FSVG_TRY(fsvg_sum_cells(activity, &map->grid, arena, &weights));
    for (size_t i = 0; i < count; i++) {
        cells[i] = (fsvg_heat_cell){weights[i], FSVG_NONE};
        map->most = FSVG_MAX(map->most, weights[i]);
    }
    map->cells = cells;
    return find_hottest(activity, &map->grid, arena, cells);
}

fsvg_status fsvg_require_heat(const fsvg_profile *profile, fsvg_error *err)
{
    if (profile->is_diff)
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "a comparison has no heat map; draw one for each of its profiles");
    if (profile->timing < FSVG_TIMING_INSTANTS || fsvg_first_time(profile, FSVG_AFTER) == INT64_MAX)
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "--layout heatmap needs the time of each sample, which this profile does "
                         "not have; perf, .cpuprofile and JFR files have it");
    return FSVG_OK;
}
