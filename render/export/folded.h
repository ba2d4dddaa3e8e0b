/* Writes folded stacks. */
#ifndef FSVG_RENDER_EXPORT_FOLDED_H
#define FSVG_RENDER_EXPORT_FOLDED_H

#include "base/output.h"
#include "model/profile.h"

/* A line for each stack with weight in the shown metric, merged by name and sorted bytewise. A
 * comparison has two counts: before and after. */
fsvg_status fsvg_write_folded(const fsvg_profile *profile, fsvg_output *out);

#endif
