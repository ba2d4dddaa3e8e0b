/* How much a weight varies merely because it is made of samples. */
#ifndef FSVG_ANALYZE_COMPARE_COUNTING_H
#define FSVG_ANALYZE_COMPARE_COUNTING_H

#include "analyze/compare/sides.h"

/* How that is known, from best to worst. */
typedef enum fsvg_counting_source {
    FSVG_COUNTING_STATED,   /* the format gives a period, or says that nothing was sampled */
    FSVG_COUNTING_MEASURED, /* from how much the functions differ between the sides */
    FSVG_COUNTING_ASSUMED,  /* whole numbers of "samples" are taken at their word */
    FSVG_COUNTING_UNKNOWN,
} fsvg_counting_source;

typedef struct fsvg_counting {
    fsvg_counting_source source;
    bool is_exact;   /* equal work gives equal weights */
    double rates[2]; /* by side: the variance of a mean per profile over that mean, in digits */
} fsvg_counting;

/* `functions` is as fsvg_identify_functions gives it. */
fsvg_status fsvg_find_counting(const fsvg_profile *profile, const uint32_t *functions,
                               const fsvg_sides *sides, fsvg_arena *scratch,
                               fsvg_counting *counting);

typedef struct fsvg_side_sums {
    int64_t by_side[2];
} fsvg_side_sums;

/* The indices from 1 that have weight on both sides, by their lighter side, heaviest first. */
fsvg_status fsvg_list_common(const fsvg_side_sums *sums, size_t count, fsvg_arena *arena,
                             fsvg_ids *common);

/* Drops from that list those with less than `share` of its weight, and returns that weight. */
double fsvg_keep_heavy(const fsvg_side_sums *sums, double share, fsvg_ids *common);

/* Times, waits and threads differ from run to run, however exactly they were recorded. */
bool fsvg_repeats_exactly(fsvg_meaning meaning, const char *unit);

#endif
