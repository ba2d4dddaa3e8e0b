/* V8 and stackprof say how many of a function's own samples fell on each line, but not which. */
#ifndef FSVG_READ_PROFILE_LINE_COUNTS_H
#define FSVG_READ_PROFILE_LINE_COUNTS_H

#include "base/arena.h"

typedef struct fsvg_line_count {
    uint32_t line, count;
    uint64_t sum; /* of the function's counts up to this one */
} fsvg_line_count;

typedef FSVG_VEC(fsvg_line_count) fsvg_line_counts;

/* One function's counts, in a list that many share. */
typedef struct fsvg_counted_lines {
    uint32_t first, len;
    uint32_t samples; /* set it before dealing: how many there are to deal a line to */
    uint32_t turn, stride;
} fsvg_counted_lines;

/* A function's counts are added one after another. One of 0 is left out. */
fsvg_status fsvg_count_line(fsvg_arena *arena, fsvg_line_counts *all, fsvg_counted_lines *lines,
                            uint32_t line, int64_t count);

/* The line for the function's next sample; 0 if it has none. Each line gets its share of the
 * samples, spread evenly over their order. */
uint32_t fsvg_deal_line(const fsvg_line_counts *all, fsvg_counted_lines *lines);

#endif
