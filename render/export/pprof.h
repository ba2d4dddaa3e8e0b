/* A profile as pprof's gzipped profile.proto. */
#ifndef FSVG_RENDER_EXPORT_PPROF_H
#define FSVG_RENDER_EXPORT_PPROF_H

#include "base/output.h"
#include "model/profile.h"

/* Keeps every metric and label, and writes the "before" side of a comparison as negative values.
 * The bytes depend on what the profile holds, not on the order in which it was read or merged. */
fsvg_status fsvg_write_pprof(const fsvg_profile *profile, fsvg_arena *arena, fsvg_output *out);

#endif
