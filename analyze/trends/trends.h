/* The figures behind a history's charts: totals and top functions, by time and by commit. */
#ifndef FSVG_ANALYZE_TRENDS_TRENDS_H
#define FSVG_ANALYZE_TRENDS_TRENDS_H

#include "analyze/trends/changes.h"

enum {
    FSVG_MAX_TREND_COLUMNS = 72,
    FSVG_MAX_TREND_FUNCTIONS = 11,
};

/* A stretch of time, or a commit. Weights are sums, in the unit of the answer. */
typedef struct fsvg_trend_point {
    int64_t profiles;
    double total;
    double functions[FSVG_MAX_TREND_FUNCTIONS];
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

typedef struct fsvg_trends {
    fsvg_intern functions; /* their names */
    size_t changed;        /* the first so many were seen to change, and include their callees */
    fsvg_str stacking_key; /* empty when no tag tells the profiles apart */
    size_t side_count;
    fsvg_timeline timelines[2]; /* by fsvg_side */
    const fsvg_commits *commits;
    fsvg_trend_point
        *by_commit; /* of both sides; only the last FSVG_MAX_TREND_COLUMNS are filled */
} fsvg_trends;

typedef struct fsvg_trend_request {
    const fsvg_probe *probes; /* by fsvg_side */
    int64_t profiles[2];
    size_t side_count;
    const fsvg_commits *commits;
    const fsvg_strs *group_by;
    const char *unit;
    /* Each may be NULL. What they name is charted first. */
    const fsvg_verdict *verdict;
    const fsvg_commit_changes *changes;
} fsvg_trend_request;

/* Fills a zeroed `trends`, in `arena`. */
fsvg_status fsvg_find_trends(const fsvg_trend_request *request, fsvg_arena *arena,
                             fsvg_trends *trends);

/* The shortest round length that is a multiple of `unit` and at least `least`. */
int64_t fsvg_round_length(int64_t least, int64_t unit);

#endif
