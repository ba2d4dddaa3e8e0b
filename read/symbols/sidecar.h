/* samply's .syms.json: for each library, the symbols of the addresses that were sampled. */
#ifndef FSVG_READ_SYMBOLS_SIDECAR_H
#define FSVG_READ_SYMBOLS_SIDECAR_H

#include "read/reader.h"

/* A program or shared library, as the Firefox Profiler describes one. */
typedef struct fsvg_library {
    fsvg_str name, path, debug_name;
    fsvg_str breakpad_id, code_id; /* on Linux, both come from the build id */
    uint64_t start, end, offset;   /* where it was mapped; not in processed profiles */
} fsvg_library;

/* What fsvg_reader_locate takes. */
typedef struct fsvg_named_frame {
    fsvg_frame_text function;
    fsvg_position position;
} fsvg_named_frame;

typedef FSVG_VEC(fsvg_named_frame) fsvg_named_frames;

struct fsvg_sidecar;

/* `*file` is empty if the input has none. */
fsvg_status fsvg_sidecar_load(fsvg_reader *reader, struct fsvg_sidecar **file);
/* FSVG_NONE if it does not cover this build of the library. */
uint32_t fsvg_sidecar_find_library(const struct fsvg_sidecar *file, const fsvg_library *library);
fsvg_status fsvg_sidecar_find(fsvg_reader *reader, const struct fsvg_sidecar *file,
                              uint32_t library, uint64_t address, fsvg_named_frames *frames);

#endif
