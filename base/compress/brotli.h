/* Brotli. This is the only door to its library. */
#ifndef FSVG_BASE_COMPRESS_BROTLI_H
#define FSVG_BASE_COMPRESS_BROTLI_H

#include "base/arena.h"
#include "base/compress/codec.h"

/* How long `bytes` are once compressed at the highest quality. */
fsvg_status fsvg_brotli_size(fsvg_str bytes, size_t *size, fsvg_error *err);

/* Brotli has no magic number, so fsvg_codec_for never finds it. */
fsvg_status fsvg_brotli_codec(const fsvg_codec **codec, fsvg_error *err);

#endif
