/* What the history commands do. */
#ifndef FSVG_JOB_HISTORY_HISTORY_H
#define FSVG_JOB_HISTORY_HISTORY_H

#include "history/history.h"
#include "job/diff.h"
#include "job/report.h"

typedef struct fsvg_addition {
    const char *database;
    fsvg_entry entry;         /* a time of FSVG_NO_TIME is each profile's own, or else now */
    const char *const *paths; /* none means standard input */
    size_t count;
} fsvg_addition;

/* Stores each file as a profile of its own: all of them, or none. */
fsvg_status fsvg_job_add_to_history(fsvg_job *job, const fsvg_addition *addition);

typedef struct fsvg_question {
    const char *database, *series;
    fsvg_period period;

    bool has_baseline;
    fsvg_period baseline_period;
    fsvg_strs baseline_where; /* each replaces the selection's conditions on its key */
} fsvg_question;

typedef struct fsvg_history_answer {
    fsvg_profile profile;  /* selected, compared and judged: ready for the writer */
    fsvg_report_extra tab; /* for an HTML report; it lives in the job's arena */
} fsvg_history_answer;

/* Release the answer's profile whatever the outcome. */
fsvg_status fsvg_job_ask_history(fsvg_job *job, const fsvg_question *question,
                                 fsvg_history_answer *answer);

/* Describes a series, or for NULL all of them, in `*text`, which lives in the job's arena. */
fsvg_status fsvg_job_list_history(fsvg_job *job, const char *database, const char *series,
                                  fsvg_str *text);

fsvg_status fsvg_job_prune_history(fsvg_job *job, const char *database, fsvg_pruning *pruning);

/* "1 profile", "1,234 profiles" */
fsvg_short_text fsvg_profile_count_text(int64_t count);

#endif
