/* The commits at which the total or a function changed. */
#ifndef FSVG_ANALYZE_TRENDS_CHANGES_H
#define FSVG_ANALYZE_TRENDS_CHANGES_H

#include "analyze/compare/verdict.h"
#include "analyze/trends/commits.h"
#include "analyze/trends/probe.h"

typedef struct fsvg_commit_change {
    size_t commit;        /* the first with the change */
    fsvg_verdict verdict; /* of it and some that follow, against some that precede it */
    const char *unit;
} fsvg_commit_change;

typedef struct fsvg_commit_changes {
    const fsvg_commits *commits;
    FSVG_VEC(fsvg_commit_change) list; /* newest first */
    size_t slow_commits; /* at which everything was slower or faster alike, but only for a while */
    bool has_more;       /* the search ended early */
} fsvg_commit_changes;

/* `commits` are those of the probe's query alone, and `selection` is what the probe was read with.
 * The result lives in `arena`. */
fsvg_status fsvg_find_commit_changes(const fsvg_probe *probe, const fsvg_commits *commits,
                                     const fsvg_selection *selection, fsvg_arena *arena,
                                     fsvg_commit_changes *changes);

#endif
