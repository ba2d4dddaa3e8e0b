/* Which unnamed functions of two profiles are the same, after an edit has shifted them. */
#ifndef FSVG_ANALYZE_COMPARE_UNNAMED_H
#define FSVG_ANALYZE_COMPARE_UNNAMED_H

#include "analyze/compare/families.h"

/* Corrects the partners, which were chosen by name, and may add frames to the later profile. Sets
 * `*has_shifted` if that changed any that matter. */
fsvg_status fsvg_pair_unnamed(const fsvg_paired_side sides[2], fsvg_arena *scratch,
                              bool *has_shifted);

#endif
