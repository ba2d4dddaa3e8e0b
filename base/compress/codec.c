#include "base/compress/codec.h"

#include "base/compress/gzip.h"
#include "base/compress/zstd.h"

#include <errno.h>
#include <iconv.h>

static void *open_unicode(const fsvg_codec *codec)
{
    iconv_t decoder = iconv_open("UTF-8", codec->name);
    return (intptr_t)decoder == -1 ? NULL : decoder;
}

static fsvg_codec_state step_unicode(void *decoder, fsvg_codec_step *step)
{
    if (step->from.len == 0)
        return FSVG_CODEC_COMPLETE;
    char *from = (char *)step->from.ptr;
    size_t result = iconv(decoder, &from, &step->from.len, &step->to, &step->room);
    step->from.ptr = from;
    if (result != (size_t)-1)
        return FSVG_CODEC_COMPLETE;
    return errno == EILSEQ ? FSVG_CODEC_CORRUPT : FSVG_CODEC_MIDWAY;
}

static void close_unicode(void *decoder)
{
    iconv_close(decoder);
}

const fsvg_codec *fsvg_codec_for(fsvg_str head)
{
    static const fsvg_codec utf16 = {"UTF-16", open_unicode, step_unicode, close_unicode};
    static const fsvg_codec utf32 = {"UTF-32", open_unicode, step_unicode, close_unicode};
    static const struct {
        fsvg_str magic;
        const fsvg_codec *codec;
    } rows[] = {
        {{"\x1F\x8B", 2}, &fsvg_gzip_codec}, {{"\x28\xB5\x2F\xFD", 4}, &fsvg_zstd_codec},
        {{"\xFF\xFE\0\0", 4}, &utf32},       {{"\0\0\xFE\xFF", 4}, &utf32},
        {{"\xFF\xFE", 2}, &utf16},           {{"\xFE\xFF", 2}, &utf16},
    };
    /* Any of zstd's sixteen kinds of skippable frame may come first, as with pzstd. */
    if (head.len >= 4 && (head.ptr[0] & 0xF0) == 0x50 &&
        memcmp(head.ptr + 1, "\x2A\x4D\x18", 3) == 0)
        return &fsvg_zstd_codec;
    for (size_t i = 0; i < FSVG_COUNT(rows); i++) {
        if (fsvg_str_equal(fsvg_str_head(head, rows[i].magic.len), rows[i].magic))
            return rows[i].codec;
    }
    return NULL;
}
