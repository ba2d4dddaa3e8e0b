/* gzip and its deflate streams. This is the only door to zlib. */
#ifndef FSVG_BASE_COMPRESS_GZIP_H
#define FSVG_BASE_COMPRESS_GZIP_H

#include "base/arena.h"
#include "base/compress/codec.h"

extern const fsvg_codec fsvg_gzip_codec;

typedef enum fsvg_gzip_level {
    FSVG_GZIP_FAST = 1,
    FSVG_GZIP_USUAL = 6,
    FSVG_GZIP_BEST = 9,
} fsvg_gzip_level;

/* Appends `bytes` as one gzip member, with no name or time in its header. */
fsvg_status fsvg_gzip(fsvg_str bytes, fsvg_gzip_level level, fsvg_arena *arena,
                      fsvg_buffer *packed);

/* Appends a bare deflate stream of `bytes` at the best level, made as if `history` had come before
 * them. */
fsvg_status fsvg_deflate_best(fsvg_str history, fsvg_str bytes, fsvg_arena *arena,
                              fsvg_buffer *packed);

uint32_t fsvg_crc32(fsvg_str bytes);

/* Inflates a bare stream in steps, to learn how many bits each step takes. */
typedef struct fsvg_bit_meter fsvg_bit_meter;

/* The meter lives in `arena`, and needs no closing. */
fsvg_status fsvg_bit_meter_open(fsvg_str stream, fsvg_arena *arena, fsvg_bit_meter **meter);
/* Adds to `*bits` those of the codes that start before the unpacked offset `end`, leaving out block
 * headers. `*position` is then the meter's place in the stream, in bits. */
fsvg_status fsvg_bit_meter_advance(fsvg_bit_meter *meter, uint64_t end, bool is_last,
                                   uint64_t *bits, uint64_t *position);

#endif
