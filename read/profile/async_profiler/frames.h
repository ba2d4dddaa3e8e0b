/* Frames as async-profiler spells them in its pages and its text. */
#ifndef FSVG_READ_PROFILE_ASYNC_PROFILER_FRAMES_H
#define FSVG_READ_PROFILE_ASYNC_PROFILER_FRAMES_H

#include "read/reader.h"

/* Names `java/util/Map.get`, `vfs_read_[k]` and the like as a flight recording does, so that the
 * two compare. A thread, `[main tid=7]`, becomes a group without its number. */
fsvg_status fsvg_async_profiler_frame(fsvg_reader *reader, fsvg_str name, fsvg_located *frame);

/* Adds the metric for one of its units: "samples", "ns", "bytes", "calls" or "total". */
fsvg_status fsvg_async_profiler_metric(fsvg_reader *reader, fsvg_str unit, fsvg_resource resource,
                                       uint32_t *metric);

#endif
