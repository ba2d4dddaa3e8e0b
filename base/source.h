/* The inside of an input, shared by input.c (buffering) and source.c (where bytes come from). */
#ifndef FSVG_BASE_SOURCE_H
#define FSVG_BASE_SOURCE_H

#include "base/compress/codec.h"
#include "base/input.h"

/* Past the first GiB, compressed input may expand only this many times. */
#define FSVG_FREE_EXPANSION ((uint64_t)1 << 30)
#define FSVG_MOST_EXPANSION 1000

struct fsvg_input {
    fsvg_arena arena;
    const char *name, *path;

    /* Writes at most `room` further bytes and returns how many: 0 at the end or on failure. NULL
     * once there are no more. */
    size_t (*produce)(fsvg_input *in, char *to, size_t room);
    fsvg_buffer storage;
    fsvg_str window; /* produced and not yet consumed */
    uint64_t produced, line;
    fsvg_status status;
    fsvg_error failure;

    /* A file or a pipe. */
    int fd;
    bool owns_fd;
    uint64_t size; /* 0 unless this is a regular file */
    int64_t modified_at;
    fsvg_progress progress;

    /* Or another input, unwrapped. */
    fsvg_input *wrapped;
    const fsvg_codec *codec;
    void *decoder;
    bool is_complete, has_trailer;
};

/* Ends the input with a failure, unless it has failed already. */
void fsvg_input_break(fsvg_input *in, fsvg_status status, const char *format, ...)
    FSVG_PRINTF(3, 4);
/* Whether it has unpacked to more than 1,000 times what was stored. */
bool fsvg_input_expands_steeply(fsvg_input *in);

#endif
