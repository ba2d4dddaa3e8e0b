/* The steps of fsvg_select. Each changes the profile in place. */
#ifndef FSVG_ANALYZE_PROFILE_SELECT_STEPS_H
#define FSVG_ANALYZE_PROFILE_SELECT_STEPS_H

#include "analyze/profile/condition.h"
#include "analyze/profile/selection.h"

typedef struct fsvg_selector {
    fsvg_profile *profile;
    const fsvg_selection *selection;
    const fsvg_warnings *warnings;
    fsvg_error *err;
    fsvg_arena *scratch; /* emptied after each step */
} fsvg_selector;

fsvg_status fsvg_select_range(const fsvg_selector *selector, const char *range);

fsvg_status fsvg_select_where(const fsvg_selector *selector, const char *text);
fsvg_status fsvg_group_by_labels(const fsvg_selector *selector);

/* Changes nothing, but warns if --app claims no frame. */
fsvg_status fsvg_check_app(const fsvg_selector *selector);
fsvg_status fsvg_select_focus(const fsvg_selector *selector, const char *pattern);
fsvg_status fsvg_select_sandwich(const fsvg_selector *selector, const char *pattern);
fsvg_status fsvg_select_ignore(const fsvg_selector *selector, const char *pattern);
fsvg_status fsvg_select_hide(const fsvg_selector *selector, const char *pattern);
fsvg_status fsvg_select_base(const fsvg_selector *selector);
fsvg_status fsvg_reverse_stacks(const fsvg_selector *selector);

fsvg_status fsvg_fold_recursion(const fsvg_selector *selector);
fsvg_status fsvg_fold_dependencies(const fsvg_selector *selector);
fsvg_status fsvg_fold_passthrough(const fsvg_selector *selector);

/* Takes out the stacks, frames, labels and strings that no sample has, and any mention of them in
 * the notes. Every id may change. */
fsvg_status fsvg_prune(const fsvg_selector *selector);
/* Whether a reader has left out all the samples that had some label's value. */
fsvg_status fsvg_find_unused_labels(const fsvg_selector *selector, bool *found);

#endif
