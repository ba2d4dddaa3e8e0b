/* Weights as people read them. A unit comes from the input, so escape these texts too. */
#ifndef FSVG_MODEL_QUANTITY_H
#define FSVG_MODEL_QUANTITY_H

#include "base/decimal.h"

/* The units in which times or bytes are shown. A count has none. */
typedef struct fsvg_unit_steps {
    const char *const *names; /* smallest first */
    size_t len;
    double step;  /* from each to the next */
    double first; /* how many of the smallest make one of the unit asked about */
    const char *of_zero;
} fsvg_unit_steps;

fsvg_unit_steps fsvg_steps_of_unit(const char *unit);

/* Times and bytes to three figures, anything else in full: "1.24 s", "38.2 MiB", "1,234 samples".
 */
fsvg_short_text fsvg_quantity_text(fsvg_decimal amount, const char *unit);

/* "1 route", "1,200 routes". */
fsvg_short_text fsvg_count_text(size_t count, const char *noun);

/* "12.34", without the sign; 0 when `whole` is 0. */
fsvg_short_text fsvg_percent_text(int64_t part, int64_t whole, int decimals);

#endif
