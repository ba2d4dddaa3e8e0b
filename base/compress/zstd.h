/* Zstandard. This is the only door to its library. */
#ifndef FSVG_BASE_COMPRESS_ZSTD_H
#define FSVG_BASE_COMPRESS_ZSTD_H

#include "base/arena.h"
#include "base/compress/codec.h"

extern const fsvg_codec fsvg_zstd_codec;

/* What is kept from one block to the next. The zero value is ready. */
typedef struct fsvg_zstd {
    struct ZSTD_CCtx_s *compressor;
    struct ZSTD_DCtx_s *decompressor;
} fsvg_zstd;

void fsvg_zstd_release(fsvg_zstd *zstd);

/* A block is one frame, with its size and a checksum. Both overwrite their buffer, which grows in
 * `arena`. A damaged block gives FSVG_ERR_SYNTAX. */
fsvg_status fsvg_zstd_pack(fsvg_zstd *zstd, fsvg_str plain, fsvg_arena *arena, fsvg_buffer *packed);
fsvg_status fsvg_zstd_unpack(fsvg_zstd *zstd, fsvg_str packed, fsvg_arena *arena,
                             fsvg_buffer *plain);

#endif
