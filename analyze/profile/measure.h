/* A metric's weights as the user asked to see them. Units come from the input: escape them. */
#ifndef FSVG_ANALYZE_PROFILE_MEASURE_H
#define FSVG_ANALYZE_PROFILE_MEASURE_H

#include "model/profile.h"

typedef struct fsvg_measure {
    const char *unit;
    int scale;     /* of the weights */
    double factor; /* multiplies them; 0 is 1 */
} fsvg_measure;

/* `count_name`, unless NULL, replaces the unit. */
static inline fsvg_measure fsvg_measure_of(const fsvg_metric *metric, const char *count_name,
                                           double factor)
{
    return (fsvg_measure){count_name ? count_name : metric->unit, metric->scale, factor};
}

/* Exact when the factor has at most nine decimals and so has the result. */
fsvg_decimal fsvg_measure_amount(const fsvg_measure *measure, int64_t weight);

/* "1.24 s" or "1,234 samples"; without `with_count_unit`, "1.24 s" or "1,234". */
fsvg_short_text fsvg_measure_text(const fsvg_measure *measure, int64_t weight,
                                  bool with_count_unit);
/* The same, with a sign: "+12.0 ms". */
fsvg_short_text fsvg_measure_change(const fsvg_measure *measure, int64_t change,
                                    bool with_count_unit);
/* "+3.4%" of `whole`; "new" for growth from nothing. */
fsvg_short_text fsvg_percent_change(int64_t change, int64_t whole);

#endif
