/* One side of a question to a history: the profiles asked for, or their baseline. */
#ifndef FSVG_JOB_HISTORY_SIDE_H
#define FSVG_JOB_HISTORY_SIDE_H

#include "history/query.h"
#include "job/job.h"

typedef struct fsvg_history_side {
    bool is_baseline;
    fsvg_strs where;
    fsvg_query query;
    int64_t profiles; /* once it is read */
} fsvg_history_side;

/* Plans the side's query, applying the job's --metric and --range. Finding nothing is an error,
 * which says what there is. */
fsvg_status fsvg_plan_side(fsvg_job *job, fsvg_history *history, fsvg_period period,
                           fsvg_history_side *side);

/* "region=eu commit=4f2a" */
fsvg_status fsvg_side_conditions(const fsvg_history_side *side, fsvg_arena *arena, fsvg_str *text);

#endif
