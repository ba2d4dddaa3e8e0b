/* The Firefox Profiler's two formats. Processed files hold tables by column and raw Gecko files by
 * row, and columns have moved between versions; all are read into the same columns, and each is
 * then found by its presence. */
#ifndef FSVG_READ_PROFILE_FIREFOX_FIREFOX_H
#define FSVG_READ_PROFILE_FIREFOX_FIREFOX_H

#include "read/profile/json_reader.h"
#include "read/symbols/symbols.h"

#define FSVG_FIREFOX_NULL INT64_MIN

enum {
    FSVG_FIREFOX_WEIGHT_SCALE = 6
};

typedef enum fsvg_firefox_column {
    FSVG_FX_STACK_FRAME,
    FSVG_FX_STACK_PREFIX,
    FSVG_FX_STACK_PREFIX_OFFSET,
    FSVG_FX_FRAME_FUNC,
    FSVG_FX_FRAME_LOCATION,
    FSVG_FX_FRAME_ADDRESS,
    FSVG_FX_FRAME_LIB,
    FSVG_FX_FRAME_LINE,
    FSVG_FX_FRAME_COLUMN,
    FSVG_FX_FRAME_INLINE_DEPTH,
    FSVG_FX_FRAME_ORIGINAL,
    FSVG_FX_FRAME_FLAGS,
    FSVG_FX_FUNC_NAME,
    FSVG_FX_FUNC_IS_JS,
    FSVG_FX_FUNC_RESOURCE,
    FSVG_FX_FUNC_FILE_NAME,
    FSVG_FX_FUNC_SOURCE,
    FSVG_FX_FUNC_LINE,
    FSVG_FX_FUNC_COLUMN,
    FSVG_FX_FUNC_ORIGINAL,
    FSVG_FX_FUNC_FLAGS,
    FSVG_FX_RESOURCE_LIB,
    FSVG_FX_SOURCE_FILE_NAME,
    FSVG_FX_ORIGINAL_SOURCE,
    FSVG_FX_ORIGINAL_LINE,
    FSVG_FX_ORIGINAL_COLUMN,
    FSVG_FIREFOX_COLUMNS,
} fsvg_firefox_column;

typedef FSVG_VEC(fsvg_library) fsvg_libraries;

/* What turns a stack index into names: a thread's own, or shared by a process's threads. */
typedef struct fsvg_firefox_tables {
    fsvg_int64s columns[FSVG_FIREFOX_COLUMNS];
    fsvg_strs strings;
    fsvg_libraries libraries;
} fsvg_firefox_tables;

typedef enum fsvg_firefox_sample_column {
    FSVG_FX_SAMPLE_STACK,
    FSVG_FX_SAMPLE_TIME, /* nanoseconds */
    FSVG_FX_SAMPLE_TIME_DELTA,
    FSVG_FX_SAMPLE_WEIGHT, /* in 10^-FSVG_FIREFOX_WEIGHT_SCALE */
    FSVG_FX_SAMPLE_CPU,
    FSVG_FX_SAMPLE_COLUMNS,
} fsvg_firefox_sample_column;

typedef struct fsvg_firefox_samples {
    fsvg_int64s columns[FSVG_FX_SAMPLE_COLUMNS];
    fsvg_str weight_type;
} fsvg_firefox_samples;

typedef struct fsvg_firefox_thread {
    uint32_t process;
    fsvg_str name, process_name, process_type, tid;
    fsvg_firefox_samples samples, js_allocations, native_allocations;
    fsvg_firefox_tables tables;
} fsvg_firefox_thread;

typedef FSVG_VEC(fsvg_sample) fsvg_firefox_stacks;

/* A processed file has one of these for all its processes. */
typedef struct fsvg_firefox_process {
    uint32_t parent;
    bool is_listed;          /* in its parent's "processes" */
    int64_t interval, start; /* nanoseconds */
    int version;             /* of the processed format; 0 for a raw profile */
    const char *cpu_unit;    /* NULL when unknown */
    bool walks_native_stacks;
    bool is_vernier; /* whose interval is always 1, and whose allocations are counts */
    fsvg_firefox_tables shared;
    fsvg_firefox_stacks shared_stacks; /* made when a thread first needs them */
} fsvg_firefox_process;

typedef struct fsvg_firefox {
    fsvg_reader *reader;
    FSVG_VEC(fsvg_firefox_process) processes;
    FSVG_VEC(fsvg_firefox_thread) threads;
    fsvg_symbols symbols;
    size_t dropped_addresses;
} fsvg_firefox;

/* Null past the end, since a column may be absent. */
static inline int64_t fsvg_firefox_cell(const fsvg_int64s *column, size_t row)
{
    return row < column->len ? column->items[row] : FSVG_FIREFOX_NULL;
}

fsvg_status fsvg_firefox_parse(fsvg_firefox *file, fsvg_json *json);
/* A column's name in the file, for messages. */
const char *fsvg_firefox_column_name(fsvg_firefox_column column);
/* Gives the profile's stack for each row of the thread's stack table. */
fsvg_status fsvg_firefox_make_stacks(fsvg_firefox *file, const fsvg_firefox_thread *thread,
                                     fsvg_firefox_stacks *stacks);

#endif
