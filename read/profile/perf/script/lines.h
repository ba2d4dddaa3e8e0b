/* Walks the lines of `perf script` text, and tells headers, frames and the rest apart. */
#ifndef FSVG_READ_PROFILE_PERF_SCRIPT_LINES_H
#define FSVG_READ_PROFILE_PERF_SCRIPT_LINES_H

#include "read/reader.h"

/* The fields that were printed, as the first sample shows them. */
typedef struct fsvg_perf_layout {
    bool has_headers, has_times, has_events;
} fsvg_perf_layout;

fsvg_status fsvg_perf_read_lines(fsvg_reader *reader, fsvg_perf_layout layout);

#endif
