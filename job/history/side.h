/* One side of a question to a history: the profiles asked for, or their baseline. */
#ifndef FSVG_JOB_HISTORY_SIDE_H
#define FSVG_JOB_HISTORY_SIDE_H

#include "history/query.h"
#include "job/history/history.h"

typedef struct fsvg_history_side {
    bool is_baseline;
    fsvg_strs where;
    fsvg_query query;
    int64_t profiles; /* once it is read */
} fsvg_history_side;

/* Plans the side's query, applying the job's --metric and --range. Finding nothing is an error,
 * which says what there is. */
fsvg_status fsvg_plan_side(fsvg_job *job, fsvg_history *history, const fsvg_question *question,
                           fsvg_history_side *side);

/* "region=eu commit=4f2a" */
fsvg_status fsvg_side_conditions(const fsvg_history_side *side, fsvg_arena *arena, fsvg_str *text);
/* "2025-03-04 10:00:00 to 10:59:50 UTC", or one moment if both are the same. */
fsvg_short_text fsvg_stretch_text(int64_t first, int64_t last);

#endif
