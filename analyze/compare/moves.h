/* Work that only changed its place: into a function that was extracted or wrapped around it, or out
 * of one that was inlined. */
#ifndef FSVG_ANALYZE_COMPARE_MOVES_H
#define FSVG_ANALYZE_COMPARE_MOVES_H

#include "analyze/compare/variation.h"

/* Whether a function is new (`sign` 1) or gone (-1), and nearly all that it does is done on the
 * other side too, by its callers or its callees. A third is enough if the rest is within noise. */
fsvg_status fsvg_is_moved_work(fsvg_variation *variation, uint32_t function, double sign,
                               fsvg_arena *scratch, bool *has_moved);

#endif
