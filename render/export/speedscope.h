/* A profile as a speedscope file. */
#ifndef FSVG_RENDER_EXPORT_SPEEDSCOPE_H
#define FSVG_RENDER_EXPORT_SPEEDSCOPE_H

#include "base/output.h"
#include "model/profile.h"

/* Writes the shown metric, as one sampled profile for each thread and each side of a comparison.
 * Samples are in the order in which they were added. `title` may be NULL. */
fsvg_status fsvg_write_speedscope(const fsvg_profile *profile, const char *title, fsvg_output *out);

#endif
