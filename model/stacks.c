#include "model/stacks.h"

enum {
    PATHS_AT_ONCE = 32
};

fsvg_status fsvg_stacks_init(fsvg_arena *arena, fsvg_stacks *stacks)
{
    *stacks = (fsvg_stacks){0};
    FSVG_TRY(FSVG_PUSH(arena, stacks->parent, FSVG_ROOT));
    return FSVG_PUSH(arena, stacks->frame, 0);
}

fsvg_status fsvg_stacks_push_distant(fsvg_arena *arena, fsvg_stacks *stacks, uint32_t frame,
                                     uint32_t *stack)
{
    size_t count = stacks->parent.len;
    if (count >= FSVG_NONE)
        return FSVG_ERR_MEMORY;
    FSVG_TRY(FSVG_RESERVE(arena, stacks->parent, count + 1));
    FSVG_TRY(FSVG_RESERVE(arena, stacks->frame, count + 1));

    uint32_t child = (uint32_t)count;
    if (child != *stack + 1)
        FSVG_TRY(
            fsvg_map_claim(arena, &stacks->distant_children, fsvg_pair(*stack, frame), &child));
    if (child == count) {
        stacks->parent.items[stacks->parent.len++] = *stack;
        stacks->frame.items[stacks->frame.len++] = frame;
    }
    *stack = child;
    return FSVG_OK;
}

static inline void advance(fsvg_path *path, uint32_t frames, uint32_t stack)
{
    *path = (fsvg_path){.frames = path->frames + frames, path->depth - frames, stack};
}

/* Goes along the path for as long as each stack directly follows its parent. */
static void follow_adjacent(const fsvg_stacks *stacks, fsvg_path *path)
{
    const uint32_t *parent = stacks->parent.items + path->stack + 1;
    const uint32_t *frame = stacks->frame.items + path->stack + 1;
    uint32_t most = (uint32_t)FSVG_MIN(path->depth, stacks->parent.len - path->stack - 1), run = 0;
    while (run < most && frame[run] == path->frames[run] && parent[run] == path->stack + run)
        run++;
    advance(path, run, path->stack + run);
}

/* Takes every path as far as its stacks exist, one hop each in turn. */
static void follow_together(const fsvg_stacks *stacks, fsvg_path *paths, size_t count)
{
    fsvg_path *moving[PATHS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        moving[i] = &paths[i];
    while (count > 0) {
        size_t unfinished = 0;
        for (size_t i = 0; i < count; i++) {
            fsvg_path *path = moving[i];
            if (path->depth > 0)
                follow_adjacent(stacks, path);
            if (path->depth == 0)
                continue;
            fsvg_map_prefetch(&stacks->distant_children, fsvg_pair(path->stack, *path->frames));
            moving[unfinished++] = path;
        }
        count = 0;
        for (size_t i = 0; i < unfinished; i++) {
            fsvg_path *path = moving[i];
            uint32_t child =
                fsvg_map_get(&stacks->distant_children, fsvg_pair(path->stack, *path->frames));
            if (child == FSVG_NONE)
                continue;
            advance(path, 1, child);
            __builtin_prefetch(&stacks->parent.items[child + 1]);
            __builtin_prefetch(&stacks->frame.items[child + 1]);
            moving[count++] = path;
        }
    }
}

static fsvg_status push_path(fsvg_arena *arena, fsvg_stacks *stacks, fsvg_path *path)
{
    for (follow_adjacent(stacks, path); path->depth > 0 && path->stack + 1 < stacks->parent.len;
         follow_adjacent(stacks, path)) {
        FSVG_TRY(fsvg_stacks_push_distant(arena, stacks, *path->frames++, &path->stack));
        path->depth--;
    }
    /* What is left hangs from the newest stack, so it is all new. */
    size_t count = stacks->parent.len, grown = count + path->depth;
    if (grown >= FSVG_NONE)
        return FSVG_ERR_MEMORY;
    FSVG_TRY(FSVG_RESERVE(arena, stacks->parent, grown));
    FSVG_TRY(FSVG_RESERVE(arena, stacks->frame, grown));
    uint32_t *parent = stacks->parent.items + count;
    for (uint32_t i = 0, first = path->stack, added = path->depth; i < added; i++)
        parent[i] = first + i;
    memcpy(stacks->frame.items + count, path->frames, path->depth * sizeof *path->frames);
    stacks->parent.len = stacks->frame.len = grown;
    advance(path, path->depth, path->stack + path->depth);
    return FSVG_OK;
}

/* Sorted paths need no search: each branches off the one before. */
static fsvg_status push_sorted(fsvg_arena *arena, fsvg_stacks *stacks, fsvg_path *paths,
                               size_t count)
{
    uint32_t last = FSVG_ROOT, last_depth = 0;
    for (fsvg_path *path = paths; path < paths + count; path++) {
        uint32_t depth = path->depth;
        if (depth == 0)
            continue;
        if (path->shared > 0) {
            const uint32_t *parent = stacks->parent.items;
            for (; last_depth > path->shared; last_depth--)
                last = parent[last];
            advance(path, path->shared, last);
        }
        FSVG_TRY(push_path(arena, stacks, path));
        last = path->stack;
        last_depth = depth;
    }
    return FSVG_OK;
}

static bool are_sorted(const fsvg_path *paths, size_t count)
{
    size_t frames = 0, shared = 0;
    for (size_t i = 0; i < count; i++) {
        frames += paths[i].depth;
        shared += paths[i].shared;
    }
    return shared > frames / 3;
}

fsvg_status fsvg_stacks_push_paths(fsvg_arena *arena, fsvg_stacks *stacks, fsvg_path *paths,
                                   size_t count)
{
    if (are_sorted(paths, count))
        return push_sorted(arena, stacks, paths, count);
    for (size_t i = 0; i < count; i++) {
        if (i % PATHS_AT_ONCE == 0)
            follow_together(stacks, paths + i, FSVG_MIN(count - i, PATHS_AT_ONCE));
        if (paths[i].depth > 0)
            FSVG_TRY(push_path(arena, stacks, &paths[i]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_stacks_unwind(fsvg_arena *arena, const fsvg_stacks *stacks, uint32_t stack,
                               fsvg_ids *frames)
{
    size_t depth = 0;
    for (uint32_t at = stack; at != FSVG_ROOT; at = stacks->parent.items[at])
        depth++;
    FSVG_TRY(FSVG_RESERVE(arena, *frames, depth));
    frames->len = depth;
    for (; depth > 0; stack = stacks->parent.items[stack])
        frames->items[--depth] = stacks->frame.items[stack];
    return FSVG_OK;
}
