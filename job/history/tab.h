/* The History tab of a query's HTML report. */
#ifndef FSVG_JOB_HISTORY_TAB_H
#define FSVG_JOB_HISTORY_TAB_H

#include "job/history/side.h"
#include "job/report.h"

typedef struct fsvg_history_answer {
    fsvg_profile profile;
    fsvg_report_extra tab;
} fsvg_history_answer;

/* Fills `answer->tab` from the sides, which have been read and whose history is still open.
 * `selection` is what was applied to the answer after reading. */
fsvg_status fsvg_make_history_tab(fsvg_job *job, const fsvg_selection *selection,
                                  const fsvg_history_side *sides, size_t side_count,
                                  fsvg_history_answer *answer);

#endif
