/* What makes two runs of one program differ: counting error, the speed of the machine, and each
 * function's own variation. Once these are fitted to a comparison, any weight's change can be
 * estimated. Weights here are means per profile, in the shown metric's stored digits. */
#ifndef FSVG_ANALYZE_COMPARE_VARIATION_H
#define FSVG_ANALYZE_COMPARE_VARIATION_H

#include "analyze/compare/counting.h"
#include "analyze/compare/interval.h"
#include "analyze/compare/noise.h"
#include "analyze/profile/summary.h"

/* A weight's sum in each run of each side. */
typedef struct fsvg_run_sums {
    double by_run[2][FSVG_MAX_RUNS];
} fsvg_run_sums;

typedef struct fsvg_variation {
    const fsvg_summary *summary;
    const fsvg_sides *sides;
    const uint32_t *run_by_labels;
    const uint32_t *frame_by_stack; /* see fsvg_attribute_stacks */
    fsvg_counting counting;

    bool corrects;                   /* for speed; otherwise the speeds and the drift are all 1 */
    double speeds[2][FSVG_MAX_RUNS]; /* against the mean of the run's side */
    double drift;                    /* the later side's against the earlier side's */
    double speed_variance;           /* of one run's estimate */
    double own_variance;             /* of a usual function between runs, over its weight squared */
    fsvg_run_sums total, heaviest;   /* the latter of the function with most weight of its own */

    fsvg_confidence of_total, of_function, of_sameness;
} fsvg_variation;

/* `caution`, from 1 up, divides the risks of a false alarm. Of `summary` it needs only the profile
 * and the owners. The result borrows from that, `sides` and `run_by_labels`. */
fsvg_status fsvg_fit_variation(const fsvg_summary *summary, const fsvg_sides *sides,
                               const uint32_t *run_by_labels, double caution, fsvg_arena *scratch,
                               fsvg_variation *variation);

/* By stack: the innermost frame of the application on it, or else its own. */
fsvg_status fsvg_attribute_stacks(const fsvg_summary *summary, fsvg_arena *scratch,
                                  uint32_t **by_stack);

typedef struct fsvg_estimate {
    double before, after;
    double change;     /* less what the machine's speed explains */
    double margin;     /* a change within this is noise */
    double reach;      /* the true change is very likely smaller than this, either way */
    double one_run_of; /* the margin with one run on each side, if their variance were known */
} fsvg_estimate;

/* The total is never corrected for speed, or a change that slows everything would vanish. */
fsvg_estimate fsvg_estimate_total(fsvg_variation *variation);
fsvg_estimate fsvg_estimate_part(fsvg_variation *variation, const fsvg_run_sums *sums);

static inline bool fsvg_is_significant(const fsvg_estimate *estimate)
{
    return estimate->change > estimate->margin || -estimate->change > estimate->margin;
}

static inline double fsvg_side_mean(const fsvg_variation *variation, fsvg_side side, double sum)
{
    return sum / (double)variation->sides->by_side[side].divisor;
}

/* For weights that are `factor` times the means here. */
fsvg_noise fsvg_noise_of(const fsvg_variation *variation, double factor);

#endif
