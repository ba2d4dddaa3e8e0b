/* What stands out in a profile, in a few plain sentences. */
#ifndef FSVG_ANALYZE_PROFILE_FINDINGS_H
#define FSVG_ANALYZE_PROFILE_FINDINGS_H

#include "analyze/profile/summary.h"

enum {
    FSVG_MAX_FINDINGS = 5
};

typedef enum fsvg_finding_kind {
    FSVG_FINDING_HOTTEST,           /* `function` has the most self weight */
    FSVG_FINDING_DEPENDENCY_CALLER, /* `function` is the application's way into `package` */
    FSVG_FINDING_SPREAD,            /* `function` is costly, though no one caller makes it so */
    FSVG_FINDING_PACKAGE,           /* `package` has a large share; `function` is its hottest */
    FSVG_FINDING_WAITING,           /* much of the waiting is under `function` */
    FSVG_FINDING_BURSTS,            /* `function`, if any, runs only in them */
    FSVG_FINDING_PAUSES,            /* of the garbage collector; the fraction is of wall time */
    /* The rest are reasons to doubt the profile. */
    FSVG_FINDING_UNNAMED,
    FSVG_FINDING_TRUNCATED,
    FSVG_FINDING_LOST_CALLERS,
    FSVG_FINDING_IDLE, /* `function` is where most of the waiting happens */
    FSVG_FINDING_FEW_SAMPLES,
} fsvg_finding_kind;

typedef struct fsvg_finding {
    fsvg_finding_kind kind;
    uint32_t function; /* the evidence: an index in the function table, or FSVG_NONE */
    uint32_t package;  /* 0 when there is none */
    double fraction;   /* of the total, from 0 to 1 */
    fsvg_str text;     /* holds names from the input: escape it */
    const char *name;  /* the function or package, as `text` spells it; may be NULL */
    int64_t from, to;  /* of the largest burst, in nanoseconds from the first event */
    const char *range; /* the same, as --range takes it; NULL for other kinds */
    uint32_t metric;   /* that holds the pauses */
} fsvg_finding;

typedef struct fsvg_findings {
    fsvg_finding items[FSVG_MAX_FINDINGS]; /* doubts first */
    size_t len;
} fsvg_findings;

/* A comparison has none. The texts live as long as `arena`. */
fsvg_status fsvg_find_findings(const fsvg_summary *summary, fsvg_arena *arena,
                               fsvg_findings *findings);

/* The `kind` in JSON, such as "hottest". */
const char *fsvg_finding_kind_name(fsvg_finding_kind kind);

static inline bool fsvg_finding_is_doubt(const fsvg_finding *finding)
{
    return finding->kind >= FSVG_FINDING_UNNAMED;
}

#endif
