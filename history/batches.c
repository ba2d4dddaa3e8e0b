#include "history/batches.h"

#include "base/sort.h"

#include <stdlib.h>

static int by_time(const void *left, const void *right)
{
    return FSVG_COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

fsvg_status fsvg_batches_plan(const fsvg_query *query, size_t max_runs, fsvg_arena *arena,
                              fsvg_batches *batches)
{
    *batches = (fsvg_batches){0};
    fsvg_int64s *times = &batches->times;
    FSVG_TRY(fsvg_query_times(query, arena, times));
    if (times->len == 0)
        return fsvg_database_damaged(&query->history->db, "a profile is missing");
    qsort(times->items, times->len, sizeof *times->items, by_time);
    size_t runs = FSVG_MIN(times->len, max_runs), each = times->len / runs;
    /* Half the shortest run, so that no bucket swallows one. */
    batches->longest = each > 1 ? FSVG_END_OF_TIME : 0;
    for (size_t last = each - 1; last < times->len; last += each) {
        int64_t span = times->items[last] - times->items[last + 1 - each];
        batches->longest = FSVG_MIN(batches->longest, span / 2);
    }
    FSVG_TRY(FSVG_ALLOC(arena, batches->dealt, times->len));
    batches->runs.len = runs;
    return FSVG_OK;
}

size_t fsvg_batches_deal(fsvg_batches *batches, const fsvg_piece *piece, int64_t time)
{
    size_t count = batches->times.len, first = 0;
    for (size_t last = count - 1; first < last;) {
        size_t middle = first + (last - first) / 2;
        if (batches->times.items[middle] < time)
            first = middle + 1;
        else
            last = middle;
    }
    size_t rank = first + batches->dealt[first]++;
    size_t run = FSVG_MIN(rank, count - 1) * batches->runs.len / count;
    batches->runs.profiles[run] += FSVG_MIN(piece->facts.profiles, UINT32_MAX);
    return run;
}
