/* Nearly every line of `perf script` is a frame that was seen before, so each distinct line is
 * parsed once and remembered. `frames` grows in the reader's scratch arena. */
#ifndef FSVG_READ_PROFILE_PERF_CACHE_H
#define FSVG_READ_PROFILE_PERF_CACHE_H

#include "read/reader.h"

/* Zero all but the first two fields. */
typedef struct fsvg_perf_cache {
    fsvg_reader *reader;
    bool is_java;

    fsvg_arena arena;
    size_t bytes;
    fsvg_intern lines;
    fsvg_ids frames, frame_ends; /* the frames of every line, and where each line's end */

    fsvg_intern sources;
    fsvg_map placed_frames; /* by frame and source line */
} fsvg_perf_cache;

void fsvg_perf_cache_clear(fsvg_perf_cache *cache);

/* Appends the frames of one line. */
fsvg_status fsvg_perf_cache_add(fsvg_perf_cache *cache, fsvg_str line, fsvg_ids *frames);
/* Moves a frame to the `file:line` that was printed under it. */
fsvg_status fsvg_perf_cache_place(fsvg_perf_cache *cache, fsvg_str source, uint32_t *frame);

#endif
