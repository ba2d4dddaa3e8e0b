/* Takes numbers and texts off the front of a record, in the byte order of the machine that made it.
 * Running out sticks and gives zeros, so a whole record needs one check. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_CURSOR_H
#define FSVG_READ_PROFILE_PERF_DATA_CURSOR_H

#include "base/str.h"

typedef struct fsvg_perf_cursor {
    fsvg_str rest;
    bool is_swapped, is_short;
} fsvg_perf_cursor;

static inline fsvg_str fsvg_perf_take(fsvg_perf_cursor *in, uint64_t count, size_t size)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > in->rest.len) {
        in->is_short = true;
        return in->rest = FSVG_STR("");
    }
    fsvg_str taken = fsvg_str_head(in->rest, (size_t)bytes);
    in->rest = fsvg_str_skip(in->rest, taken.len);
    return taken;
}

static inline uint64_t fsvg_perf_u64(fsvg_perf_cursor *in)
{
    uint64_t number = 0;
    fsvg_str bytes = fsvg_perf_take(in, 1, sizeof number);
    if (bytes.len > 0)
        memcpy(&number, bytes.ptr, sizeof number);
    return in->is_swapped ? __builtin_bswap64(number) : number;
}

static inline uint32_t fsvg_perf_u32(fsvg_perf_cursor *in)
{
    uint32_t number = 0;
    fsvg_str bytes = fsvg_perf_take(in, 1, sizeof number);
    if (bytes.len > 0)
        memcpy(&number, bytes.ptr, sizeof number);
    return in->is_swapped ? __builtin_bswap32(number) : number;
}

static inline uint16_t fsvg_perf_u16(fsvg_perf_cursor *in)
{
    uint16_t number = 0;
    fsvg_str bytes = fsvg_perf_take(in, 1, sizeof number);
    if (bytes.len > 0)
        memcpy(&number, bytes.ptr, sizeof number);
    return in->is_swapped ? __builtin_bswap16(number) : number;
}

static inline fsvg_perf_cursor fsvg_perf_part(fsvg_perf_cursor *in, uint64_t size)
{
    return (fsvg_perf_cursor){fsvg_perf_take(in, size, 1), in->is_swapped, false};
}

/* All that is left, up to the NULs that pad it. */
static inline fsvg_str fsvg_perf_text(const fsvg_perf_cursor *in)
{
    return fsvg_str_split(in->rest, '\0').before;
}

/* What every record starts with. */
typedef struct fsvg_perf_tag {
    uint32_t type;
    uint16_t misc, size;
} fsvg_perf_tag;

enum {
    FSVG_PERF_TAG_SIZE = 8
};

static inline fsvg_perf_tag fsvg_perf_take_tag(fsvg_perf_cursor *in)
{
    fsvg_perf_tag tag = {.type = fsvg_perf_u32(in)};
    tag.misc = fsvg_perf_u16(in);
    tag.size = fsvg_perf_u16(in);
    return tag;
}

#endif
