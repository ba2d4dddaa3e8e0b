/* Deals a query's profiles into runs, in order of time. Each is a run of its own, unless there are
 * too many: then a run is the sum of several neighbours, which buckets give cheaply. */
#ifndef FSVG_HISTORY_BATCHES_H
#define FSVG_HISTORY_BATCHES_H

#include "history/query.h"

typedef struct fsvg_batches {
    fsvg_side_runs runs; /* with how many each has been dealt */
    int64_t longest;     /* for the scans */
    fsvg_int64s times;   /* of every profile, ascending */
    size_t *dealt;       /* by the first of equal times */
} fsvg_batches;

fsvg_status fsvg_batches_plan(const fsvg_query *query, size_t max_runs, fsvg_arena *arena,
                              fsvg_batches *batches);
/* The run of a piece that a scan visits. */
size_t fsvg_batches_deal(fsvg_batches *batches, const fsvg_piece *piece, int64_t time);

#endif
