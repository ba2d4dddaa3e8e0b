/* Symbols become frames, under the names that stackcollapse-perf.pl's users expect. */
#ifndef FSVG_READ_PROFILE_PERF_NAMES_H
#define FSVG_READ_PROFILE_PERF_NAMES_H

#include "read/reader.h"

#define FSVG_PERF_KERNEL_MODULE "[kernel.kallsyms]"

/* What is known of an address. Any text may be empty. */
typedef struct fsvg_perf_code {
    fsvg_str symbol, module;
    fsvg_str address; /* in hex, for --addrs */
    fsvg_str file;
    uint32_t first_line;
    fsvg_position position;
    fsvg_str source; /* what --srcline adds to the name, such as `scan.c:7` */
} fsvg_perf_code;

static inline bool fsvg_perf_shows_source(const fsvg_reader *reader)
{
    return reader->options->collapse.srcline || reader->options->collapse.context;
}

typedef FSVG_VEC(fsvg_located) fsvg_perf_frames;

/* Appends its frames, outermost first: several where a JIT's map spells out inlining. They grow in
 * `arena`, which also takes passing text. */
fsvg_status fsvg_perf_name(fsvg_reader *reader, fsvg_arena *arena, const fsvg_perf_code *code,
                           fsvg_perf_frames *frames);

/* The last step of that, for a frame whose source is learnt later. */
fsvg_status fsvg_perf_locate(fsvg_reader *reader, fsvg_arena *arena, fsvg_frame_text function,
                             const fsvg_perf_code *code, fsvg_located *located);

#endif
