/* Stacks as a prefix tree: a stack is its parent stack plus one frame. Stack 0 is the empty one,
 * and a parent's id is always smaller than its child's. */
#ifndef FSVG_MODEL_STACKS_H
#define FSVG_MODEL_STACKS_H

#include "base/map.h"

#define FSVG_ROOT 0u
#define FSVG_MAX_DEPTH 1000000

typedef struct fsvg_stacks {
    fsvg_ids parent, frame; /* the root is its own parent */
    /* Most stacks directly follow their parent, where they are found without hashing. */
    fsvg_map distant_children;
} fsvg_stacks;

fsvg_status fsvg_stacks_init(fsvg_arena *arena, fsvg_stacks *stacks);
fsvg_status fsvg_stacks_push_distant(fsvg_arena *arena, fsvg_stacks *stacks, uint32_t frame,
                                     uint32_t *stack);

/* Replaces `*stack` with that stack plus `frame`. */
static inline fsvg_status fsvg_stacks_push(fsvg_arena *arena, fsvg_stacks *stacks, uint32_t frame,
                                           uint32_t *stack)
{
    uint32_t next = *stack + 1;
    size_t count = stacks->parent.len;
    if (next < count) {
        if (stacks->parent.items[next] != *stack || stacks->frame.items[next] != frame)
            return fsvg_stacks_push_distant(arena, stacks, frame, stack);
    } else if (count < stacks->parent.cap && count < stacks->frame.cap && next != FSVG_NONE) {
        stacks->parent.items[stacks->parent.len++] = *stack;
        stacks->frame.items[stacks->frame.len++] = frame;
    } else {
        return fsvg_stacks_push_distant(arena, stacks, frame, stack);
    }
    *stack = next;
    return FSVG_OK;
}

typedef struct fsvg_path {
    const uint32_t *frames; /* root first */
    uint32_t depth;
    uint32_t stack;
    /* How many of its first frames the last path with any frames is known to share with it. */
    uint32_t shared;
} fsvg_path;

/* Pushes the frames of each path in turn onto its `stack`, using them up. In a large tree this is
 * faster than a frame at a time, as the paths' waits for memory overlap. */
fsvg_status fsvg_stacks_push_paths(fsvg_arena *arena, fsvg_stacks *stacks, fsvg_path *paths,
                                   size_t count);

/* Overwrites `frames` with the frames of `stack`, root first. */
fsvg_status fsvg_stacks_unwind(fsvg_arena *arena, const fsvg_stacks *stacks, uint32_t stack,
                               fsvg_ids *frames);

#endif
