#include "analyze/profile/activity.h"

#include <math.h>
#include <stdio.h>

__extension__ typedef __int128 wide;

#define SECOND INT64_C(1000000000)

enum {
    FEWEST_COLUMNS = 3,
    MOST_COLUMNS = 300,
    SHORTEST_COLUMN = 1000, /* nanoseconds */
};

static int64_t choose_column(int64_t span)
{
    static const int64_t longer[] = {2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600};
    int64_t column = SECOND;
    while (column > SHORTEST_COLUMN && span / column < FEWEST_COLUMNS)
        column /= 10;
    for (size_t i = 0; span / column >= MOST_COLUMNS; i++)
        column = i < FSVG_COUNT(longer) ? longer[i] * SECOND : column * 2;
    return column;
}

/* Cells shorter than the usual gap between a thread's samples would draw steady work as stripes. */
static fsvg_status choose_rows(const fsvg_profile *profile, int64_t column, fsvg_arena *arena,
                               uint32_t *rows)
{
    static const uint32_t choices[] = {50, 20, 10, 5, 2, 1};
    size_t gaps = 0, too_long[FSVG_COUNT(choices)] = {0};
    uint32_t *latest; /* by label set: an event, counted from 1 */
    FSVG_TRY(FSVG_ALLOC(arena, latest, profile->label_sets.texts.len));
    for (size_t i = 0; profile->timing == FSVG_TIMING_INSTANTS && i < profile->events.len; i++) {
        fsvg_event event = profile->events.items[i];
        if (event.time == FSVG_NO_TIME || fsvg_event_weight(fsvg_shown_metric(profile), i) == 0)
            continue;
        uint32_t *last = &latest[profile->samples.items[event.sample].labels];
        double gap = *last ? (double)event.time - (double)profile->events.items[*last - 1].time : 0;
        *last = (uint32_t)i + 1;
        gaps += gap > 0;
        for (size_t j = 0; j < FSVG_COUNT(choices); j++)
            too_long[j] += gap * choices[j] > 1.05 * (double)column;
    }
    size_t choice = 0;
    while (choices[choice] > 1 && too_long[choice] > gaps - gaps / 4)
        choice++;
    *rows = choices[choice];
    return FSVG_OK;
}

/* The grid has no columns if the events have no times, or the profile is a comparison. */
static fsvg_status plan_grid(const fsvg_profile *profile, fsvg_arena *arena, fsvg_heat_grid *grid)
{
    *grid = (fsvg_heat_grid){.origin = fsvg_first_time(profile, FSVG_AFTER)};
    if (profile->timing < FSVG_TIMING_INSTANTS || profile->is_diff || grid->origin == INT64_MAX)
        return FSVG_OK;
    fsvg_clock clock = fsvg_clock_of(profile);
    for (size_t i = 0; i < profile->events.len; i++) {
        int64_t time = profile->events.items[i].time;
        wide end = (wide)time - grid->origin + fsvg_event_length(clock, i);
        if (time != FSVG_NO_TIME && end > grid->span)
            grid->span = (int64_t)FSVG_MIN(end, INT64_MAX / 2);
    }
    int64_t column = choose_column(grid->span);
    FSVG_TRY(choose_rows(profile, column, arena, &grid->rows));
    grid->cell = column / grid->rows;
    grid->columns = (uint32_t)((grid->span - 1) / column + 1);
    return FSVG_OK;
}

/* A long span costs no more than a short one: the cells that it fills take its rate, as a step up
 * at the first and a step down after the last. */
static void add_event(const fsvg_heat_grid *grid, fsvg_work work, double *cells, double *steps)
{
    size_t first = (size_t)(work.start / grid->cell), last = (size_t)((work.end - 1) / grid->cell);
    if (first == last) {
        cells[first] += (double)work.weight;
        return;
    }
    double rate = (double)work.weight / (double)(work.end - work.start);
    cells[first] += rate * (double)((int64_t)(first + 1) * grid->cell - work.start);
    cells[last] += rate * (double)(work.end - (int64_t)last * grid->cell);
    steps[first + 1] += rate * (double)grid->cell;
    steps[last] -= rate * (double)grid->cell;
}

fsvg_status fsvg_sum_cells(const fsvg_activity *activity, const fsvg_heat_grid *grid,
                           fsvg_arena *arena, int64_t **cells)
{
    size_t count = fsvg_heat_cell_count(grid);
    double *sums, *steps, level = 0;
    FSVG_TRY(FSVG_ALLOC(arena, sums, count));
    FSVG_TRY(FSVG_ALLOC(arena, steps, count));
    FSVG_TRY(FSVG_ALLOC(arena, *cells, count));
    for (size_t i = 0; i < activity->work.len; i++)
        add_event(grid, activity->work.items[i], sums, steps);
    for (size_t i = 0; i < count; i++) {
        level += steps[i];
        double sum = FSVG_MAX(sums[i] + level, 0);
        (*cells)[i] = sum < (double)activity->total ? llround(sum) : activity->total;
    }
    return FSVG_OK;
}

fsvg_status fsvg_measure_activity(const fsvg_summary *summary, fsvg_arena *arena,
                                  fsvg_activity *activity)
{
    const fsvg_profile *profile = summary->profile;
    const fsvg_functions *functions = &summary->functions;
    const fsvg_heat_grid *grid = &activity->grid;
    *activity = (fsvg_activity){.summary = summary};
    FSVG_TRY(plan_grid(profile, arena, &activity->grid));
    if (grid->columns == 0)
        return FSVG_OK;
    bool *is_idle;
    FSVG_TRY(FSVG_ALLOC(arena, is_idle, functions->len));
    for (size_t i = 0; i < functions->len && functions->items[i].cost.self > 0; i++)
        is_idle[i] = fsvg_is_idle_function(summary, &functions->items[i]);

    fsvg_clock clock = fsvg_clock_of(profile);
    for (size_t i = 0; i < profile->events.len; i++) {
        fsvg_event event = profile->events.items[i];
        fsvg_work work = {.stack = profile->samples.items[event.sample].stack,
                          .weight = fsvg_event_weight(&profile->metrics.items[summary->metric], i)};
        if (event.time == FSVG_NO_TIME || work.weight == 0 ||
            profile->samples.items[event.sample].side != FSVG_AFTER)
            continue;
        uint32_t leaf = functions->by_frame[summary->tree.frame[work.stack]];
        if (leaf != FSVG_NONE && is_idle[leaf]) {
            activity->idle += work.weight;
            continue;
        }
        wide start = (wide)event.time - grid->origin, end = start + fsvg_event_length(clock, i);
        work.start = (int64_t)FSVG_MIN(start, grid->span - 1);
        work.end = (int64_t)FSVG_MIN(end, grid->span);
        FSVG_TRY(FSVG_PUSH(arena, activity->work, work));
        activity->total += work.weight;
    }
    return fsvg_sum_cells(activity, grid, arena, &activity->cells);
}

static fsvg_short_text seconds_text(wide nanoseconds)
{
    fsvg_decimal time = {(int64_t)FSVG_MIN(nanoseconds, INT64_MAX), 9};
    while (time.scale > 0 && time.digits % 10 == 0)
        time = (fsvg_decimal){time.digits / 10, time.scale - 1};
    return fsvg_decimal_text(time);
}

fsvg_short_text fsvg_cells_text(const fsvg_profile *profile, const fsvg_heat_grid *grid,
                                size_t first, size_t end)
{
    fsvg_short_text range;
    snprintf(range.text, sizeof range.text, "%.30ss..%.30ss",
             seconds_text((wide)first * grid->cell + profile->skipped_time).text,
             seconds_text((wide)end * grid->cell + profile->skipped_time).text);
    return range;
}
