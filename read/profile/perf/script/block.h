/* Splits a block of `perf script` text into lines, on one thread, and recognises the frame lines
 * that this thread has met before: nearly all of the text. */
#ifndef FSVG_READ_PROFILE_PERF_SCRIPT_BLOCK_H
#define FSVG_READ_PROFILE_PERF_SCRIPT_BLOCK_H

#include "base/map.h"

typedef struct fsvg_perf_line {
    uint32_t len;    /* with its ending */
    uint32_t record; /* FSVG_NONE unless it starts as a frame line does */
    uint32_t frame;  /* its one frame; 0 until that is remembered */
} fsvg_perf_line;

/* The zero value has met no lines. */
typedef struct fsvg_perf_block {
    fsvg_str text;
    FSVG_VEC(fsvg_perf_line) lines;
    FSVG_VEC(uint32_t) records; /* each known by its index here */
    fsvg_map record_by_key;     /* a hash of its text */
    uint32_t *guesses;          /* the record last met, by a hash of its address and length */
} fsvg_perf_block;

fsvg_status fsvg_perf_split_block(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str text);
void fsvg_perf_remember_frame(fsvg_perf_block *block, const fsvg_perf_line *line, uint32_t frame);

#endif
