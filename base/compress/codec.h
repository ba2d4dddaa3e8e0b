/* The wrappings that an input may come in: gzip, zstd, and UTF-16 or UTF-32 with a mark. */
#ifndef FSVG_BASE_COMPRESS_CODEC_H
#define FSVG_BASE_COMPRESS_CODEC_H

#include "base/str.h"

typedef enum fsvg_codec_state {
    FSVG_CODEC_MIDWAY,   /* an end here would be a cut */
    FSVG_CODEC_COMPLETE, /* the input may end here, or go on */
    FSVG_CODEC_TRAILER,  /* complete, and what is left is no part of it */
    FSVG_CODEC_CORRUPT,
    FSVG_CODEC_NO_MEMORY,
} fsvg_codec_state;

/* A step takes bytes off the front of `from`, and moves `to` past those that it writes. */
typedef struct fsvg_codec_step {
    fsvg_str from;
    char *to;
    size_t room;
} fsvg_codec_step;

static inline void fsvg_codec_advance(fsvg_codec_step *step, size_t taken, size_t made)
{
    step->from = fsvg_str_skip(step->from, taken);
    step->to += made;
    step->room -= made;
}

enum {
    FSVG_CODEC_LOOKAHEAD = 4 /* what a magic number, or a step, needs to see at once */
};

typedef struct fsvg_codec {
    const char *name;
    void *(*open)(const struct fsvg_codec *codec); /* NULL when memory runs out */
    fsvg_codec_state (*step)(void *decoder, fsvg_codec_step *step);
    void (*close)(void *decoder);
} fsvg_codec;

/* The codec whose magic number starts `head`, or NULL. */
const fsvg_codec *fsvg_codec_for(fsvg_str head);

#endif
