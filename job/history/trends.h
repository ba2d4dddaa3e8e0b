/* The figures behind a history's charts: totals and top functions, by time and by commit. */
#ifndef FSVG_JOB_HISTORY_TRENDS_H
#define FSVG_JOB_HISTORY_TRENDS_H

#include "job/history/side.h"

enum {
    FSVG_MAX_TREND_COLUMNS = 72,
    FSVG_MAX_TREND_FUNCTIONS = 9,
};

/* A stretch of time, or a commit. Weights are sums, in the unit of the answer. */
typedef struct fsvg_trend_point {
    int64_t profiles;
    double total;
    double self[FSVG_MAX_TREND_FUNCTIONS];
} fsvg_trend_point;

/* The weight that has one value of the stacking key, by column. */
typedef struct fsvg_trend_band {
    double total, columns[FSVG_MAX_TREND_COLUMNS];
} fsvg_trend_band;

typedef struct fsvg_timeline {
    int64_t start, step;
    size_t len;
    fsvg_trend_point columns[FSVG_MAX_TREND_COLUMNS];
    fsvg_intern values;              /* of the stacking key; the empty one stands for none */
    FSVG_VEC(fsvg_trend_band) bands; /* by value */
} fsvg_timeline;

typedef struct fsvg_commit {
    fsvg_str name;
    int64_t first;
    fsvg_trend_point point;
} fsvg_commit;

typedef struct fsvg_trends {
    fsvg_intern functions;             /* their names */
    fsvg_str stacking_key, commit_key; /* empty when no tag tells the profiles apart */
    fsvg_timeline timelines[2];        /* by fsvg_side */
    FSVG_VEC(fsvg_commit) commits;     /* of both sides, oldest first */
} fsvg_trends;

/* Counts only what `selection` keeps. `answer` is the selected profile, which gives the unit and
 * the top functions. Fills a zeroed `trends`, in the job's arena. */
fsvg_status fsvg_find_trends(fsvg_job *job, const fsvg_selection *selection,
                             const fsvg_history_side *sides, size_t side_count,
                             const fsvg_profile *answer, fsvg_trends *trends);

/* The shortest round length that is a multiple of `unit` and at least `least`. */
int64_t fsvg_round_length(int64_t least, int64_t unit);

#endif
