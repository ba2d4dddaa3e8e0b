/* Functions that were renamed or moved between the sides of a comparison. */
#ifndef FSVG_ANALYZE_COMPARE_RENAMES_H
#define FSVG_ANALYZE_COMPARE_RENAMES_H

#include "analyze/compare/sides.h"

/* The first frame and stack that joining added: all before them are the later side's. */
typedef struct fsvg_seam {
    uint32_t frame, stack;
} fsvg_seam;

/* Gives each its later name on both sides of a joined profile, and lists them in `sides`, in the
 * profile's arena. */
fsvg_status fsvg_pair_renamed(fsvg_profile *profile, fsvg_seam seam, fsvg_sides *sides,
                              fsvg_arena *scratch);

#endif
