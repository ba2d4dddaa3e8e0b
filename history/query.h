/* Asking a history for the profiles of a period. Plan a query, then read or scan it. */
#ifndef FSVG_HISTORY_QUERY_H
#define FSVG_HISTORY_QUERY_H

#include "history/history.h"
#include "model/runs.h"

/* A test of a tag or a label. Where there is none by that key, the value is empty. */
typedef struct fsvg_filter {
    fsvg_str key;
    fsvg_status (*holds)(void *context, fsvg_str value, bool *holds);
    void *context;
    fsvg_str only_value; /* if it holds for just one, which is not empty */
    uint8_t *verdicts;   /* by label set; for history/ alone */
} fsvg_filter;

typedef struct fsvg_query {
    const char *series;
    fsvg_period period;
    FSVG_VEC(fsvg_filter) filters; /* all must hold */
    const char *metric;            /* NULL is each profile's default */

    /* The plan. */
    fsvg_history *history;
    fsvg_streams streams;    /* those that match and have a profile in the period, oldest first */
    fsvg_streams unmeasured; /* those that would be there if they had the metric */
    fsvg_period extent;      /* from the first matching profile to just after the last */
} fsvg_query;

/* The plan lives in `arena`. It may be made again, after narrowing the period. */
fsvg_status fsvg_query_plan(fsvg_history *history, fsvg_query *query, fsvg_arena *arena);

/* Appends the time of each matching profile. */
fsvg_status fsvg_query_times(const fsvg_query *query, fsvg_arena *arena, fsvg_int64s *times);

typedef struct fsvg_scan {
    fsvg_period period; /* only what is also in the query's counts */
    int64_t longest;    /* no bucket spans more; 0 takes none, and so goes in order of time */
    /* `piece` holds the samples that pass the filters, and lasts for the call. */
    fsvg_status (*visit)(void *context, const fsvg_piece *piece, int64_t time);
    void *context;
} fsvg_scan;

/* Visits pieces that together hold each profile of one planned stream once. */
fsvg_status fsvg_query_scan(const fsvg_query *query, const fsvg_stream *stream,
                            const fsvg_scan *scan);
/* One more than the largest sample id in any piece. */
size_t fsvg_query_sample_count(const fsvg_query *query);

typedef struct fsvg_reading {
    /* The tags that become labels; NULL is all. Each combination has its own copy of a sample. */
    const fsvg_strs *tags;
    bool keeps_order; /* each profile's samples become events at its time */
    bool keeps_lines;
    const char *id_key; /* labels each sample with its id in pieces, in decimal; may be NULL */

    int64_t profiles; /* the outcome: how many were merged */
} fsvg_reading;

/* The merge of the profiles of a plan that has some; gauges are their mean. Initialises `profile`;
 * release it whatever the outcome. */
fsvg_status fsvg_query_read(const fsvg_query *query, fsvg_reading *reading, fsvg_profile *profile);

/* The same with each sample labelled by its run (model/runs.h), and gauges left as sums. Each
 * profile is a run, in order of time; of more than `most`, neighbours add up to one. */
fsvg_status fsvg_query_read_runs(const fsvg_query *query, fsvg_reading *reading, size_t most,
                                 fsvg_profile *profile, fsvg_side_runs *runs);

#endif
