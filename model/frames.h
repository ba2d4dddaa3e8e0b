/* Interned strings, and the frames made of them: what every stack and tree node is named by. */
#ifndef FSVG_MODEL_FRAMES_H
#define FSVG_MODEL_FRAMES_H

#include "base/intern.h"

typedef enum fsvg_frame_kind {
    FSVG_FRAME_FUNCTION, /* or, in a tree of sizes, a part of a path */
    FSVG_FRAME_GROUP,    /* a thread or a label's value, shown as a root; not a function */
} fsvg_frame_kind;

/* A frame as text. Every field up to `kind` is part of its identity. */
typedef struct fsvg_frame_text {
    fsvg_str name; /* keeps a `_[k]`-style mark; empty when the profiler had no name */
    fsvg_str file, module;
    fsvg_str detail; /* more for a tooltip, such as the frames folded into this one */
    fsvg_frame_kind kind;
    uint32_t line;    /* from 1, the smallest seen; 0 when unknown */
    bool was_inlined; /* into any of its callers */
} fsvg_frame_text;

/* The same with string ids. String 0 is the empty string. */
typedef struct fsvg_frame {
    uint32_t name, file, module, detail;
    fsvg_frame_kind kind;
    uint32_t line;
    uint32_t was_inlined; /* not a bool, so that there is no padding */
} fsvg_frame;

typedef struct fsvg_frames {
    fsvg_intern strings;
    FSVG_VEC(fsvg_frame) list; /* by frame id; frame 0 has no name and is the root's */
    fsvg_ids bare_by_name;     /* frames that are only a name, by string id, plus one */
    fsvg_intern other_keys;    /* the identities of the rest */
    fsvg_ids other_ids;
} fsvg_frames;

fsvg_status fsvg_frames_init(fsvg_arena *arena, fsvg_frames *frames);
fsvg_status fsvg_frames_add(fsvg_arena *arena, fsvg_frames *frames, const fsvg_frame_text *text,
                            uint32_t *frame);

/* Strings end in a NUL and last as long as the arena. They may hold any bytes. */
static inline fsvg_str fsvg_frames_string(const fsvg_frames *frames, uint32_t string)
{
    return frames->strings.texts.items[string];
}

static inline fsvg_str fsvg_frame_name(const fsvg_frames *frames, uint32_t frame)
{
    return fsvg_frames_string(frames, frames->list.items[frame].name);
}

fsvg_frame_text fsvg_frame_describe(const fsvg_frames *frames, uint32_t frame);

/* By name, then by the rest of the identity: an order that does not depend on ids. */
int fsvg_frames_compare(const fsvg_frames *frames, uint32_t a, uint32_t b);

/* The letter of a closing `_[k]` (kernel), `_[j]` (JIT), `_[i]` (inlined) or `_[w]` (waker), or 0.
 */
char fsvg_name_mark(fsvg_str name);
fsvg_str fsvg_name_unmarked(fsvg_str name);

#endif
