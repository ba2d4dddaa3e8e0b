/* Splits the input into records, unpacking those of `perf record -z`, and fills chunks. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_STREAM_H
#define FSVG_READ_PROFILE_PERF_DATA_STREAM_H

#include "base/compress/codec.h"
#include "read/profile/perf/data/records.h"

/* Set `decoder.samples.recording` and leave the rest zero. */
typedef struct fsvg_perf_stream {
    fsvg_perf_decoder decoder;
    bool has_ended;

    /* Compressed records continue one zstd stream, whose own records may straddle them. */
    const fsvg_codec *codec;
    void *unpacker;
    fsvg_str packed;    /* what is left of the last, in the input's buffer */
    bool may_have_more; /* the unpacker holds back what did not fit */
    fsvg_buffer unpacked;
    size_t unpacked_at;
} fsvg_perf_stream;

/* Empties the chunk, and fills it until it is full or the stream has ended. */
fsvg_status fsvg_perf_fill_chunk(fsvg_perf_stream *stream, fsvg_perf_chunk *chunk);
void fsvg_perf_close_stream(fsvg_perf_stream *stream);

#endif
