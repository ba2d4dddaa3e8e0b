#include "base/compress/zstd.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    MAX_EXPANSION = 32768 /* 128 KiB take four bytes at least */
};

static void *open_zstd(const fsvg_codec *codec)
{
    (void)codec;
    ZSTD_DCtx *decoder = ZSTD_createDCtx();
    if (decoder) /* so that `zstd --long` files open too */
        ZSTD_DCtx_setParameter(decoder, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return decoder;
}

static fsvg_codec_state step_zstd(void *decoder, fsvg_codec_step *step)
{
    ZSTD_inBuffer from = {step->from.ptr, step->from.len, 0};
    ZSTD_outBuffer to = {step->to, step->room, 0};
    size_t result = ZSTD_decompressStream(decoder, &to, &from);
    fsvg_codec_advance(step, from.pos, to.pos);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return FSVG_CODEC_NO_MEMORY;
    if (ZSTD_isError(result))
        return FSVG_CODEC_CORRUPT;
    return result == 0 ? FSVG_CODEC_COMPLETE : FSVG_CODEC_MIDWAY;
}

static void close_zstd(void *decoder)
{
    ZSTD_freeDCtx(decoder);
}

const fsvg_codec fsvg_zstd_codec = {"zstd", open_zstd, step_zstd, close_zstd};

void fsvg_zstd_release(fsvg_zstd *zstd)
{
    ZSTD_freeCCtx(zstd->compressor);
    ZSTD_freeDCtx(zstd->decompressor);
    *zstd = (fsvg_zstd){0};
}

fsvg_status fsvg_zstd_pack(fsvg_zstd *zstd, fsvg_str plain, fsvg_arena *arena, fsvg_buffer *packed)
{
    if (!zstd->compressor) {
        zstd->compressor = ZSTD_createCCtx();
        if (!zstd->compressor)
            return FSVG_ERR_MEMORY;
        ZSTD_CCtx_setParameter(zstd->compressor, ZSTD_c_checksumFlag, 1);
    }
    size_t room = ZSTD_compressBound(plain.len);
    FSVG_TRY(FSVG_RESERVE(arena, *packed, room));
    size_t size = ZSTD_compress2(zstd->compressor, packed->items, room, plain.ptr, plain.len);
    if (ZSTD_isError(size))
        return FSVG_ERR_MEMORY;
    packed->len = size;
    return FSVG_OK;
}

fsvg_status fsvg_zstd_unpack(fsvg_zstd *zstd, fsvg_str packed, fsvg_arena *arena,
                             fsvg_buffer *plain)
{
    if (!zstd->decompressor)
        zstd->decompressor = ZSTD_createDCtx();
    if (!zstd->decompressor)
        return FSVG_ERR_MEMORY;
    unsigned long long size = ZSTD_getFrameContentSize(packed.ptr, packed.len);
    if (size / MAX_EXPANSION > packed.len)
        return FSVG_ERR_SYNTAX;
    FSVG_TRY(FSVG_RESERVE(arena, *plain, (size_t)size));
    if (ZSTD_decompressDCtx(zstd->decompressor, plain->items, size, packed.ptr, packed.len) != size)
        return FSVG_ERR_SYNTAX;
    plain->len = (size_t)size;
    return FSVG_OK;
}
