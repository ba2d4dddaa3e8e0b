/* How many samples lie behind a profile's weights. */
#ifndef FSVG_ANALYZE_COMPARE_SAMPLING_H
#define FSVG_ANALYZE_COMPARE_SAMPLING_H

#include "model/profile.h"

/* The metric that counts the samples behind `metric`, perhaps itself. FSVG_NONE for measured data,
 * such as callgrind's. */
uint32_t fsvg_counting_metric(const fsvg_profile *profile, uint32_t metric);

/* What one sample weighs in a counting metric's unit. That is 1, unless the counts are all
 * multiples of one large number: stack collapsers often write each sample as its period. */
double fsvg_sample_size(const fsvg_metric *counts);

#endif
