#include "analyze/compare/sampling.h"

/* Below these, a common divisor is more likely chance, or round numbers, than a period. */
enum {
    MIN_PERIOD = 10000,
    MIN_STACKS = 10,
};

uint32_t fsvg_counting_metric(const fsvg_profile *profile, uint32_t metric)
{
    if (strcmp(profile->metrics.items[metric].unit, FSVG_UNIT_SAMPLES) == 0)
        return metric;
    return fsvg_profile_find_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES));
}

double fsvg_sample_size(const fsvg_metric *counts)
{
    int64_t divisor = 0;
    for (size_t i = 0; i < counts->by_sample.len && divisor != 1; i++)
        for (int64_t rest = counts->by_sample.items[i]; rest != 0;) {
            int64_t remainder = divisor % rest;
            divisor = rest;
            rest = remainder;
        }
    double size = fsvg_decimal_to_double((fsvg_decimal){divisor, counts->scale});
    return size >= MIN_PERIOD && counts->by_sample.len >= MIN_STACKS ? size : 1;
}
