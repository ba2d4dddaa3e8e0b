/* Names at a length that a frame or a sentence can bear. */
#ifndef FSVG_MODEL_NAMES_SHORT_H
#define FSVG_MODEL_NAMES_SHORT_H

#include "base/arena.h"

/* Ever shorter forms of a name. Each of the last two may equal the one before. */
typedef struct fsvg_name_forms {
    fsvg_str whole;   /* io/netty/handler/codec/http/HttpObjectDecoder.decode(ByteBuf) */
    fsvg_str telling; /* HttpObjectDecoder.decode */
    fsvg_str last;    /* decode: the end of `telling`, from the function's own name on */
} fsvg_name_forms;

/* The forms borrow from `text` and `arena`. */
fsvg_status fsvg_shorten_function(fsvg_str text, fsvg_arena *arena, fsvg_name_forms *forms);
fsvg_name_forms fsvg_shorten_path(fsvg_str path);

/* For a sentence. The result ends in a NUL, and lives as long as `arena`. */
fsvg_status fsvg_shorten_name(fsvg_str name, fsvg_arena *arena, fsvg_str *shortened);

#endif
