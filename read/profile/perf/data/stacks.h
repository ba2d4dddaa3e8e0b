/* A sample's stack, as places: from the chain that the kernel walked, then by unwinding. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_STACKS_H
#define FSVG_READ_PROFILE_PERF_DATA_STACKS_H

#include "read/profile/perf/collector.h"
#include "read/profile/perf/data/sites.h"

/* What the addresses of a sample can lie in. None is NULL. */
typedef struct fsvg_perf_view {
    const fsvg_perf_space *kernel, *user, *guest;
} fsvg_perf_view;

/* Appends to `places`, innermost first, and sets the sample's depth, cookie and truncation. Site
 * `i` is place `i`. */
fsvg_status fsvg_perf_walk_stack(fsvg_perf_sites *sites, const fsvg_perf_view *view,
                                 const fsvg_perf_raw_sample *raw, fsvg_arena *arena,
                                 fsvg_ids *places, fsvg_perf_sample *sample);

#endif
