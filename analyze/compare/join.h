/* Two profiles become the two sides of one. */
#ifndef FSVG_ANALYZE_COMPARE_JOIN_H
#define FSVG_ANALYZE_COMPARE_JOIN_H

#include "analyze/compare/pairing.h"
#include "analyze/compare/sides.h"

typedef enum fsvg_normalizing {
    FSVG_NORMALIZE_NOT,
    FSVG_NORMALIZE_EXACTLY,    /* adds decimals, and the totals come out equal */
    FSVG_NORMALIZE_TRUNCATING, /* rounds each stack down, as difffolded.pl does */
} fsvg_normalizing;

typedef struct fsvg_join_options {
    fsvg_normalizing normalizing; /* scales the earlier side to the later one's total */
    fsvg_address_rule addresses;
    bool keeps_lines; /* in names; otherwise the lines of a function become one frame */
    bool keeps_names; /* otherwise a renamed function takes its later name */
} fsvg_join_options;

/* Adds `before` to `after` as its earlier side. The shown metrics become one, and must agree;
 * others survive where both profiles have them. `before` is left fit only to be released.
 * `sides` must have its runs and its arena, and receives the rest. */
fsvg_status fsvg_join_profiles(fsvg_profile *before, fsvg_profile *after,
                               const fsvg_join_options *options, fsvg_sides *sides,
                               fsvg_error *err);

#endif
