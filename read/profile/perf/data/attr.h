/* An event as it was opened: the kernel's `perf_event_attr`, which says what its records hold. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_ATTR_H
#define FSVG_READ_PROFILE_PERF_DATA_ATTR_H

#include "base/arena.h"
#include "read/profile/perf/data/cursor.h"

/* The bits of `fields`. */
enum {
    FSVG_PERF_IP = 1 << 0,
    FSVG_PERF_TID = 1 << 1,
    FSVG_PERF_TIME = 1 << 2,
    FSVG_PERF_ADDR = 1 << 3,
    FSVG_PERF_READ = 1 << 4,
    FSVG_PERF_CALLCHAIN = 1 << 5,
    FSVG_PERF_ID = 1 << 6,
    FSVG_PERF_CPU = 1 << 7,
    FSVG_PERF_PERIOD = 1 << 8,
    FSVG_PERF_STREAM_ID = 1 << 9,
    FSVG_PERF_RAW = 1 << 10,
    FSVG_PERF_BRANCHES = 1 << 11,
    FSVG_PERF_USER_REGISTERS = 1 << 12,
    FSVG_PERF_USER_STACK = 1 << 13,
    FSVG_PERF_IDENTIFIER = 1 << 16,
    FSVG_PERF_FIRST_UNKNOWN_FIELD = 1 << 25,
};

/* Of `read_format`. */
enum {
    FSVG_PERF_READ_TIMES = 3,
    FSVG_PERF_READ_ID = 1 << 2,
    FSVG_PERF_READ_GROUP = 1 << 3,
    FSVG_PERF_READ_LOST = 1 << 4,
};

/* Of `branch_fields`. */
enum {
    FSVG_PERF_BRANCH_CALL_STACK = 1 << 11,
    FSVG_PERF_BRANCH_INDEX = 1 << 17,
    FSVG_PERF_BRANCH_COUNTERS = 1 << 19,
};

typedef struct fsvg_perf_attr {
    uint32_t index; /* among the recording's */
    fsvg_str name;
    uint64_t period, fields, read_format, branch_fields, registers;
    uint32_t most_frames; /* at which the kernel stops walking */
    bool is_inherited, tags_all_records;
    bool needs_unwinding; /* the user's stack comes as a copy, and not as a chain */
} fsvg_perf_attr;

/* Takes one, however long its version is. The name is a guess, for a recording that lost its own.
 */
fsvg_status fsvg_perf_take_attr(fsvg_perf_cursor *in, fsvg_arena *arena, fsvg_perf_attr *attr);

#endif
