/* One metric of a profile, with all that findings and tables are made from. */
#ifndef FSVG_ANALYZE_PROFILE_SUMMARY_H
#define FSVG_ANALYZE_PROFILE_SUMMARY_H

#include "analyze/profile/functions.h"
#include "analyze/profile/measure.h"
#include "analyze/profile/owners.h"

typedef struct fsvg_summary {
    const fsvg_profile *profile;
    uint32_t metric;
    fsvg_tree tree; /* merged */
    fsvg_functions functions;
    fsvg_owners owners;
    fsvg_measure measure; /* the metric's own, unless the caller changes it */
} fsvg_summary;

/* `app` is as for fsvg_find_owners. The summary borrows from `profile` and `arena`. */
fsvg_status fsvg_summarize(const fsvg_profile *profile, uint32_t metric, const char *app,
                           fsvg_arena *arena, fsvg_summary *summary, fsvg_error *err);

/* What is worth saying about a metric, and in which words, follows from what it measures. */
typedef struct fsvg_wording {
    const char *ranking;     /* a heading for the functions by self weight */
    const char *item;        /* what they are: "Function" */
    const char *superlative; /* "X is the hottest function" */
    const char *verb;        /* "X spends 40% inside libraries" */
    bool has_calls;          /* frames are functions, which call each other */
    bool can_idle;           /* weight in a wait is time in which nothing was done */
    bool is_waiting;         /* all weight is in waits, so what matters is who waits */
} fsvg_wording;

const fsvg_wording *fsvg_wording_of(const fsvg_summary *summary);

/* What frames, and the views of them, are called. */
typedef struct fsvg_nouns {
    const char *one, *many;              /* "function", "functions" */
    const char *table, *tree, *sandwich; /* titles: "Functions", "Call tree" */
    const char *callers, *callees;       /* in a sentence */
} fsvg_nouns;

const fsvg_nouns *fsvg_nouns_of(const fsvg_summary *summary);

/* Whether threads sleep in the function, and the metric makes that idleness. */
bool fsvg_is_idle_function(const fsvg_summary *summary, const fsvg_function *function);
/* Whether threads sleep in it, whatever the metric. */
bool fsvg_is_wait(const fsvg_summary *summary, const fsvg_function *function);
/* An anonymous function has a file; a frame without symbols has not. */
bool fsvg_is_unnamed_function(const fsvg_summary *summary, const fsvg_function *function);

static inline fsvg_owner fsvg_function_owner(const fsvg_summary *summary,
                                             const fsvg_function *function)
{
    return summary->owners.by_frame[function->frame];
}

#endif
