/* What Ruby's stackprof saves, whether as JSON or with Marshal. */
#ifndef FSVG_READ_PROFILE_STACKPROF_STACKPROF_H
#define FSVG_READ_PROFILE_STACKPROF_STACKPROF_H

#include "read/profile/line_counts.h"
#include "read/reader.h"

typedef struct fsvg_stackprof_frame {
    int64_t id;
    fsvg_frame_text text;
    int64_t self;
    fsvg_counted_lines own_lines;
    uint32_t calling_line, calling_lines; /* the last that it called from, and how many */
} fsvg_stackprof_frame;

typedef struct fsvg_stackprof_edge {
    uint32_t caller; /* an index in `frames` */
    int64_t callee;  /* an id */
    int64_t samples;
} fsvg_stackprof_edge;

/* It lives in the reader's scratch arena. */
typedef struct fsvg_stackprof {
    fsvg_str mode;
    int64_t interval;
    FSVG_VEC(fsvg_stackprof_frame) frames;
    FSVG_VEC(fsvg_stackprof_edge) edges;
    fsvg_int64s raw;       /* runs of: a depth, that many ids from the root, a count */
    fsvg_int64s raw_lines; /* the same with lines for ids, in newer versions */
    fsvg_line_counts lines;
    fsvg_int64s deltas; /* microseconds before each sample */
} fsvg_stackprof;

/* Takes an entry of a frame's `lines`: its total and its own samples. */
fsvg_status fsvg_stackprof_add_line(fsvg_arena *arena, fsvg_stackprof *file,
                                    fsvg_stackprof_frame *frame, int64_t line,
                                    const fsvg_int64s *counts);

fsvg_status fsvg_stackprof_record(fsvg_reader *reader, fsvg_stackprof *file);

#endif
