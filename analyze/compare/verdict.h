/* "Is it slower, and why?": the answer of a comparison. */
#ifndef FSVG_ANALYZE_COMPARE_VERDICT_H
#define FSVG_ANALYZE_COMPARE_VERDICT_H

#include "analyze/compare/counting.h"
#include "analyze/compare/noise.h"
#include "analyze/profile/summary.h"

typedef enum fsvg_outcome {
    FSVG_UNCHANGED,    /* the runs show that nothing changed by more than the limit */
    FSVG_INCONCLUSIVE, /* they show neither that nor a change */
    FSVG_IMPROVED,
    FSVG_REGRESSED,
} fsvg_outcome;

typedef struct fsvg_judging {
    bool is_gate;        /* without one the limit is 5%, or 0 for exact data */
    fsvg_decimal limit;  /* a percentage of the earlier total */
    const char *app;     /* as for fsvg_find_owners */
    double caution;      /* divides the risk of a false alarm, where many are judged; 0 is 1 */
    bool is_for_picture; /* only the counting and the noise are wanted, which cost far less */
} fsvg_judging;

/* Weights are means per profile, in the metric's unit. Texts end in a NUL. */
typedef struct fsvg_cause {
    fsvg_str name, file; /* both empty for the total */
    fsvg_str through;    /* the callee that holds most of the change; may be empty */
    fsvg_strs path;      /* from the root to the function, where it changed most */
    double before, after;
    double low, high;   /* bound the change */
    double percent;     /* the change, of the earlier total */
    double own_percent; /* the part of that which no earlier found cause holds */
    bool is_past_limit;
    bool has_other_paths; /* which hold much of the change */
} fsvg_cause;

typedef FSVG_VEC(fsvg_cause) fsvg_causes;

typedef struct fsvg_verdict {
    fsvg_outcome outcome;
    fsvg_judging rule; /* with the limit that applied */
    int64_t runs[2];   /* by side */
    fsvg_counting counting;
    bool is_normalized, is_identical;

    fsvg_cause total; /* past the limit only if it is beyond noise */
    bool has_total_changed;
    bool is_even;                /* most of that is a change of all functions alike */
    fsvg_causes causes, savings; /* by their own parts, largest first */
    fsvg_renames renames;
    bool is_restructured; /* functions were renamed, moved, extracted or inlined */

    /* What keeps it from being unchanged. */
    fsvg_str doubted; /* a function; empty for the total, or for no function in particular */
    double doubted_percent, visible_percent; /* its change, and the least that could be seen */
    double
        visible_in_function; /* where the total is in doubt: the least in the heaviest function */
    int64_t runs_needed;     /* on each side, to see a change of `aim` percent */
    double aim;

    fsvg_noise noise; /* see fsvg_verdict_noise */
} fsvg_verdict;

/* Judges the shown metric of a joined profile, and then makes that fit to show: its runs add up,
 * and its weights become means. The verdict lives in `arena`. */
fsvg_status fsvg_judge(fsvg_profile *profile, const fsvg_sides *sides, const fsvg_judging *rule,
                       fsvg_arena *arena, fsvg_verdict *verdict, fsvg_error *err);

/* The same for a profile that was read with two sides, each of which is one run. */
fsvg_status fsvg_judge_summary(const fsvg_summary *summary, fsvg_arena *arena,
                               fsvg_verdict *verdict);

/* NULL for exact data. */
static inline const fsvg_noise *fsvg_verdict_noise(const fsvg_verdict *verdict)
{
    return verdict && !verdict->counting.is_exact ? &verdict->noise : NULL;
}

const char *fsvg_outcome_name(fsvg_outcome outcome);

#endif
