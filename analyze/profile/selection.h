/* Which samples and frames to keep, and how to arrange them. The zero value keeps everything. */
#ifndef FSVG_ANALYZE_PROFILE_SELECTION_H
#define FSVG_ANALYZE_PROFILE_SELECTION_H

#include "model/profile.h"

typedef enum fsvg_fold {
    FSVG_FOLD_RECURSION = 1 << 0,
    FSVG_FOLD_DEPENDENCIES = 1 << 1,
    FSVG_FOLD_PASSTHROUGH = 1 << 2,
} fsvg_fold;

/* Every text ends in a NUL. The steps run in the order of these fields. */
typedef struct fsvg_selection {
    const char *range;    /* "1.5s..3s", from the first sample; either end may be left out */
    fsvg_strs where;      /* KEY=VALUE, KEY!=VALUE, KEY=~REGEX or KEY!~REGEX; all must hold */
    fsvg_strs focus;      /* patterns: a stack stays if each of them matches one of its frames */
    fsvg_strs ignore;     /* patterns: a stack goes if any of them does */
    const char *sandwich; /* a pattern that selects like `focus`; writers then show its callers */
    fsvg_strs base;       /* whole names: stacks start at the last of them, or go */
    fsvg_strs hide;       /* patterns: the frames go and their weight stays */
    unsigned folds;       /* a set of fsvg_fold */
    bool reverse;
    fsvg_strs group_by; /* label keys, outermost first; "none" removes a format's own grouping */

    const char *app; /* a pattern for the application's own code: see analyze/profile/owners.h */
} fsvg_selection;

/* Replaces `*profile` with what is selected of it, noting in it how much remains. It keeps no
 * trace of what was removed, so its ids may change. Leaving nothing is an error, and a pattern that
 * matches nothing otherwise is a warning; both suggest near names.
 * Release `profile` whatever the outcome. */
fsvg_status fsvg_select(fsvg_profile *profile, const fsvg_selection *selection,
                        const fsvg_warnings *warnings, fsvg_error *err);

#endif
