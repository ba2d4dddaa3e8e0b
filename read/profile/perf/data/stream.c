#include "read/profile/perf/data/stream.h"

enum {
    TRACING_DATA = 66,
    COMPRESSED = 81,
    COMPRESSED_AND_PADDED = 83,

    UNPACKED_SIZE = 256 << 10,
    LARGEST_TRACING_DATA = 64 << 20,
};

static fsvg_status fail(const fsvg_perf_recording *recording, const char *problem)
{
    return fsvg_fail_at(recording->err, recording->in, FSVG_ERR_SYNTAX, "%s", problem);
}

/* Its size is 0 while `bytes` hold less than a tag. */
static fsvg_status peek_tag(const fsvg_perf_recording *recording, fsvg_str bytes,
                            fsvg_perf_tag *tag)
{
    fsvg_perf_cursor in = {.rest = bytes, .is_swapped = recording->is_swapped};
    *tag = fsvg_perf_take_tag(&in);
    if (!in.is_short && tag->size < FSVG_PERF_TAG_SIZE)
        return fail(recording, "the recording is damaged: a record is shorter than its own header");
    return FSVG_OK;
}

static fsvg_str body_of(fsvg_str bytes, fsvg_perf_tag tag)
{
    return fsvg_str_skip(fsvg_str_head(bytes, tag.size), FSVG_PERF_TAG_SIZE);
}

static fsvg_status begin_unpacking(fsvg_perf_stream *stream, fsvg_perf_tag tag, fsvg_str body)
{
    fsvg_perf_recording *recording = stream->decoder.samples.recording;
    fsvg_perf_cursor in = {.rest = body, .is_swapped = recording->is_swapped};
    stream->packed = tag.type == COMPRESSED ? body : fsvg_perf_take(&in, fsvg_perf_u64(&in), 1);
    if (in.is_short)
        return fail(recording, "a compressed record is damaged");
    if (stream->unpacker)
        return FSVG_OK;
    stream->codec = fsvg_codec_for(FSVG_STR("\x28\xB5\x2F\xFD"));
    stream->unpacker = stream->codec->open(stream->codec);
    return stream->unpacker ? FSVG_RESERVE(&recording->arena, stream->unpacked, UNPACKED_SIZE)
                            : FSVG_ERR_MEMORY;
}

static fsvg_status unpack_more(fsvg_perf_stream *stream)
{
    fsvg_buffer *buffer = &stream->unpacked;
    buffer->len -= stream->unpacked_at;
    memmove(buffer->items, buffer->items + stream->unpacked_at, buffer->len);
    stream->unpacked_at = 0;
    fsvg_codec_step step = {stream->packed, buffer->items + buffer->len,
                            UNPACKED_SIZE - buffer->len};
    fsvg_codec_state state = stream->codec->step(stream->unpacker, &step);
    stream->packed = step.from;
    stream->may_have_more = step.room == 0;
    buffer->len = UNPACKED_SIZE - step.room;
    if (state == FSVG_CODEC_CORRUPT)
        return fail(stream->decoder.samples.recording, "the compressed record before is damaged");
    return state == FSVG_CODEC_NO_MEMORY ? FSVG_ERR_MEMORY : FSVG_OK;
}

/* In a pipe, the formats of tracepoints follow their record, being too long for one. */
static fsvg_status read_tracing_data(fsvg_perf_recording *recording, fsvg_str body)
{
    uint32_t size = fsvg_perf_u32(&(fsvg_perf_cursor){body, recording->is_swapped, false});
    if (size > LARGEST_TRACING_DATA)
        return fail(recording, "the description of the tracepoints is damaged");
    fsvg_str data = fsvg_str_head(fsvg_input_peek(recording->in, size), size);
    fsvg_perf_read_tracing_data(recording, data);
    fsvg_input_skip(recording->in, data.len);
    return FSVG_OK;
}

static fsvg_status read_stored(fsvg_perf_stream *stream, fsvg_perf_chunk *chunk)
{
    fsvg_perf_recording *recording = stream->decoder.samples.recording;
    fsvg_input *in = recording->in;
    uint64_t offset = fsvg_input_offset(in);
    fsvg_perf_tag tag = {0};
    fsvg_str bytes = {0};
    if (offset < recording->end) {
        FSVG_TRY(peek_tag(recording, fsvg_input_peek(in, FSVG_PERF_TAG_SIZE), &tag));
        bytes = fsvg_input_peek(in, tag.size);
    }
    if (tag.size == 0 || bytes.len < tag.size) {
        stream->has_ended = true;
        recording->is_cut |= bytes.len > 0 || stream->unpacked_at < stream->unpacked.len ||
                             (!recording->is_pipe && offset < recording->end);
        return FSVG_OK;
    }
    if (tag.size > recording->end - offset)
        return fail(recording, "the recording is damaged: a record runs past the end of them all");

    fsvg_str body = body_of(bytes, tag);
    if (tag.type == COMPRESSED || tag.type == COMPRESSED_AND_PADDED)
        FSVG_TRY(begin_unpacking(stream, tag, body));
    else
        FSVG_TRY(fsvg_perf_decode(&stream->decoder, tag, body, chunk));
    fsvg_input_skip(in, tag.size);
    return tag.type == TRACING_DATA ? read_tracing_data(recording, body) : FSVG_OK;
}

static fsvg_status advance(fsvg_perf_stream *stream, fsvg_perf_chunk *chunk)
{
    fsvg_str bytes = fsvg_str_skip(fsvg_buffer_text(&stream->unpacked), stream->unpacked_at);
    fsvg_perf_tag tag = {0};
    if (bytes.len > 0)
        FSVG_TRY(peek_tag(stream->decoder.samples.recording, bytes, &tag));
    if (tag.size > 0 && tag.size <= bytes.len) {
        stream->unpacked_at += tag.size;
        return fsvg_perf_decode(&stream->decoder, tag, body_of(bytes, tag), chunk);
    }
    return stream->packed.len > 0 || stream->may_have_more ? unpack_more(stream)
                                                           : read_stored(stream, chunk);
}

fsvg_status fsvg_perf_fill_chunk(fsvg_perf_stream *stream, fsvg_perf_chunk *chunk)
{
    chunk->first = chunk->last = NULL;
    chunk->used = 0;
    while (!stream->has_ended && !fsvg_perf_chunk_is_full(chunk))
        FSVG_TRY(advance(stream, chunk));
    chunk->settled = stream->has_ended ? UINT64_MAX : stream->decoder.settled;
    return FSVG_OK;
}

void fsvg_perf_close_stream(fsvg_perf_stream *stream)
{
    if (stream->unpacker)
        stream->codec->close(stream->unpacker);
}
