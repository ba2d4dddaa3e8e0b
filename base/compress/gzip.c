#include "base/compress/gzip.h"

#include <limits.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    /* zlib takes the wrapping from the window's size. */
    BARE = -MAX_WBITS,
    WITH_GZIP_HEADER = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
    LARGEST_STEP = 1 << 30, /* zlib counts in 32 bits */
};

typedef struct gzip_decoder {
    z_stream stream;
    bool between_members;
} gzip_decoder;

static void *open_gzip(const fsvg_codec *codec)
{
    (void)codec;
    gzip_decoder *gzip = calloc(1, sizeof *gzip);
    if (gzip && inflateInit2(&gzip->stream, WITH_GZIP_HEADER) != Z_OK) {
        free(gzip);
        return NULL;
    }
    return gzip;
}

static fsvg_codec_state step_gzip(void *decoder, fsvg_codec_step *step)
{
    gzip_decoder *gzip = decoder;
    z_stream *stream = &gzip->stream;
    if (gzip->between_members) {
        while (step->from.len > 0 && (*step->from.ptr == '\0' || fsvg_is_space(*step->from.ptr)))
            fsvg_codec_advance(step, 1, 0); /* padding */
        if (step->from.len == 0)
            return FSVG_CODEC_COMPLETE;
        /* As gzip does, take what starts no further member for a trailer. */
        if (memcmp(step->from.ptr, "\x1F\x8B", FSVG_MIN(step->from.len, 2)) != 0)
            return FSVG_CODEC_TRAILER;
        inflateReset(stream);
    }
    uInt given = (uInt)FSVG_MIN(step->from.len, UINT_MAX);
    uInt room = (uInt)FSVG_MIN(step->room, UINT_MAX);
    stream->next_in = (const Bytef *)step->from.ptr;
    stream->avail_in = given;
    stream->next_out = (Bytef *)step->to;
    stream->avail_out = room;
    int result = inflate(stream, Z_NO_FLUSH);
    fsvg_codec_advance(step, given - stream->avail_in, room - stream->avail_out);

    gzip->between_members = result == Z_STREAM_END;
    if (gzip->between_members)
        return FSVG_CODEC_COMPLETE;
    if (result == Z_OK || result == Z_BUF_ERROR)
        return FSVG_CODEC_MIDWAY;
    return result == Z_MEM_ERROR ? FSVG_CODEC_NO_MEMORY : FSVG_CODEC_CORRUPT;
}

static void close_gzip(void *decoder)
{
    inflateEnd(&((gzip_decoder *)decoder)->stream);
    free(decoder);
}

const fsvg_codec fsvg_gzip_codec = {"gzip", open_gzip, step_gzip, close_gzip};

/* Gives zlib the next part of `rest` once it has used up the last. */
static void feed(z_stream *stream, fsvg_str *rest)
{
    if (stream->avail_in > 0)
        return;
    stream->next_in = (const Bytef *)rest->ptr;
    stream->avail_in = (uInt)FSVG_MIN(rest->len, LARGEST_STEP);
    *rest = fsvg_str_skip(*rest, stream->avail_in);
}

static fsvg_status drain(z_stream *stream, fsvg_str bytes, fsvg_arena *arena, fsvg_buffer *packed)
{
    for (int result = Z_OK; result != Z_STREAM_END;) {
        char piece[16 << 10];
        feed(stream, &bytes);
        stream->next_out = (Bytef *)piece;
        stream->avail_out = sizeof piece;
        result = deflate(stream, bytes.len == 0 ? Z_FINISH : Z_NO_FLUSH);
        fsvg_str made = {piece, sizeof piece - stream->avail_out};
        FSVG_TRY(fsvg_buffer_append(arena, packed, made));
    }
    return FSVG_OK;
}

static fsvg_status pack(fsvg_gzip_level level, int window, fsvg_str history, fsvg_str bytes,
                        fsvg_arena *arena, fsvg_buffer *packed)
{
    z_stream stream = {0};
    if (deflateInit2(&stream, (int)level, Z_DEFLATED, window, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        return FSVG_ERR_MEMORY;
    if (history.len > 0)
        deflateSetDictionary(&stream, (const Bytef *)history.ptr, (uInt)history.len);
    fsvg_status status = drain(&stream, bytes, arena, packed);
    deflateEnd(&stream);
    return status;
}

fsvg_status fsvg_gzip(fsvg_str bytes, fsvg_gzip_level level, fsvg_arena *arena, fsvg_buffer *packed)
{
    return pack(level, WITH_GZIP_HEADER, FSVG_STR(""), bytes, arena, packed);
}

fsvg_status fsvg_deflate_best(fsvg_str history, fsvg_str bytes, fsvg_arena *arena,
                              fsvg_buffer *packed)
{
    return pack(FSVG_GZIP_BEST, BARE, history, bytes, arena, packed);
}

struct fsvg_bit_meter {
    z_stream stream;
    fsvg_str rest;
    uint64_t bit;
    bool has_ended;
};

static void *take_from_arena(void *arena, uInt count, uInt size)
{
    return fsvg_arena_alloc(arena, count, size);
}

static void leave_in_arena(void *arena, void *block)
{
    (void)arena, (void)block;
}

fsvg_status fsvg_bit_meter_open(fsvg_str stream, fsvg_arena *arena, fsvg_bit_meter **meter)
{
    FSVG_TRY(FSVG_ALLOC(arena, *meter, 1));
    (*meter)->stream =
        (z_stream){.zalloc = take_from_arena, .zfree = leave_in_arena, .opaque = arena};
    (*meter)->rest = stream;
    return inflateInit2(&(*meter)->stream, BARE) == Z_OK ? FSVG_OK : FSVG_ERR_MEMORY;
}

fsvg_status fsvg_bit_meter_advance(fsvg_bit_meter *meter, uint64_t end, bool is_last,
                                   uint64_t *bits, uint64_t *position)
{
    enum {
        UNUSED_BITS = 63,
        AT_BLOCK_END = 128,
        AFTER_HEADER = 256
    };
    /* zlib decodes a code before it finds no room for it, so stop one byte short. */
    uint64_t target = is_last ? end : end - 1;
    bool goes_on = true;
    while (goes_on && !meter->has_ended) {
        Bytef piece[4 << 10];
        feed(&meter->stream, &meter->rest);
        meter->stream.next_out = piece;
        meter->stream.avail_out = (uInt)FSVG_MIN(target - meter->stream.total_out, sizeof piece);
        int result = inflate(&meter->stream, Z_TREES);
        if (result != Z_OK && result != Z_BUF_ERROR && result != Z_STREAM_END)
            return FSVG_ERR_MEMORY;
        int state = meter->stream.data_type;
        uint64_t bit = (uint64_t)meter->stream.total_in * 8 - (uint64_t)(state & UNUSED_BITS);
        if (!(state & AFTER_HEADER))
            *bits += bit - meter->bit;
        meter->bit = bit;
        meter->has_ended = result == Z_STREAM_END;
        goes_on = meter->stream.total_out < target || (state & (AT_BLOCK_END | AFTER_HEADER));
    }
    *position = meter->bit;
    return FSVG_OK;
}

uint32_t fsvg_crc32(fsvg_str bytes)
{
    return (uint32_t)crc32_z(0, (const Bytef *)bytes.ptr, bytes.len);
}
