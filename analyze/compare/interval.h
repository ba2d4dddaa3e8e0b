/* How far apart two means may lie by chance. All the statistics of a comparison are here. */
#ifndef FSVG_ANALYZE_COMPARE_INTERVAL_H
#define FSVG_ANALYZE_COMPARE_INTERVAL_H

#include "model/runs.h"

enum {
    /* Typical variation counts as if this many further runs had shown it. */
    FSVG_TYPICAL_FREEDOM = 10,
    FSVG_MOST_FREEDOM = 2 * FSVG_MAX_RUNS + FSVG_TYPICAL_FREEDOM,
};

/* The risk of an error in one direction, with the quantiles found so far. Set only `risk`. */
typedef struct fsvg_confidence {
    double risk;
    double quantiles[FSVG_MOST_FREEDOM + 1];
} fsvg_confidence;

/* Student's t for so many degrees of freedom; for 0, the normal quantile. */
double fsvg_quantile(fsvg_confidence *confidence, size_t freedom);

/* One side's mean, and three accounts of its variance. */
typedef struct fsvg_mean {
    size_t runs;
    double value;
    double observed; /* from the runs' scatter; 0 for a single run */
    double counting; /* from the number of samples */
    double typical;  /* what runs usually add to that */
} fsvg_mean;

/* Half the width of the interval of their difference. */
double fsvg_margin(const fsvg_mean means[2], fsvg_confidence *confidence);

/* The variance of the mean, as far as it is known. */
double fsvg_likely_variance(const fsvg_mean *mean);

/* The value of this rank, from 0, in ascending order. Sorts `values`. */
double fsvg_ranked(double *values, size_t count, size_t rank);

#endif
