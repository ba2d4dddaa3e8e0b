/* Two predictions spare nearly all searching and hashing: a line starts like the line before, and a
 * function calls what it called before. The predicted name is prefetched, and so that it has time
 * to arrive, the block is cut into lanes that each take a step in turn. */
#include "read/profile/folded/block.h"

#include "base/hash.h"
#include "base/mismatch.h"

#define STAND_IN 0x80000000u /* plus the index of the name */

enum {
    GUESSES = 6,
    CACHE_LINE = 64,
    FIRST_LEVELS = 8192, /* few are ever touched, until growing copies them all */
    NO_NAME = 0,         /* the root's record, which matches no text */
};

typedef struct name {
    uint32_t len, frame;
    uint32_t callees[GUESSES]; /* the likeliest first */
    char text[];
} name;

typedef struct fsvg_folded_level {
    uint32_t end; /* of the name in the line's stack */
    uint32_t name;
} level;

typedef fsvg_folded_lane lane;

static inline name *name_at(const fsvg_folded_block *block, uint32_t index)
{
    return (name *)(block->names.items + index);
}

/* Whether `rest` starts with this name as a whole frame. */
static inline bool is_next(const name *candidate, fsvg_str rest)
{
    size_t len = candidate->len;
    return len <= rest.len && (len == rest.len || rest.ptr[len] == ';') &&
           memcmp(rest.ptr, candidate->text, len) == 0;
}

static fsvg_status add_name(fsvg_folded_block *block, fsvg_arena *arena, fsvg_str text,
                            uint32_t *index)
{
    const size_t word = sizeof *block->names.items;
    size_t start = block->names.len, end = start + (sizeof(name) + text.len + word - 1) / word;
    if (end >= STAND_IN)
        return FSVG_ERR_MEMORY;
    FSVG_TRY(FSVG_RESERVE(arena, block->names, end + 2 * CACHE_LINE / word));
    block->names.len = end;
    *index = (uint32_t)start;
    name *added = name_at(block, *index);
    *added = (name){.len = (uint32_t)text.len, .frame = STAND_IN | *index};
    memcpy(added->text, text.ptr, text.len);
    return FSVG_OK;
}

/* Two records for one name do no harm, so a colliding hash just goes to the newer. */
static fsvg_status find_name(fsvg_folded_block *block, fsvg_arena *arena, fsvg_str rest,
                             uint32_t *index)
{
    fsvg_str text = fsvg_str_split(rest, ';').before;
    uint64_t hash = fsvg_hash(text);
    *index = fsvg_map_get(&block->name_by_hash, hash);
    if (*index != FSVG_NONE && is_next(name_at(block, *index), text))
        return FSVG_OK;
    FSVG_TRY(add_name(block, arena, text, index));
    return fsvg_map_set(arena, &block->name_by_hash, hash, *index);
}

static inline void guess(const fsvg_folded_block *block, lane *l, uint32_t caller, uint32_t attempt)
{
    l->caller = caller;
    l->attempt = attempt;
    l->guess = name_at(block, caller)->callees[attempt];
    const char *record = (const char *)name_at(block, l->guess);
    __builtin_prefetch(record);
    __builtin_prefetch(record + CACHE_LINE);
}

static size_t count_shared_names(const lane *l, fsvg_str stack)
{
    size_t same = fsvg_common_prefix(l->stack, stack), low = 0, high = l->depth;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (l->levels.items[middle].end < same)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static fsvg_status begin_stack(const fsvg_folded_block *block, fsvg_arena *arena, lane *l,
                               fsvg_str stack)
{
    size_t most = FSVG_MIN(FSVG_MAX(stack.len + 1, FIRST_LEVELS), FSVG_FOLDED_TOO_DEEP);
    FSVG_TRY(FSVG_RESERVE(arena, l->levels, most));
    FSVG_TRY(FSVG_RESERVE(arena, l->level_frames, most));
    l->depth = count_shared_names(l, stack);
    l->lines.items[l->lines.len - 1].shared = (uint32_t)l->depth;
    l->stack = stack;
    const level *last = l->depth > 0 ? &l->levels.items[l->depth - 1] : NULL;
    l->done = last ? last->end + 1 : 0;
    guess(block, l, last ? last->name : NO_NAME, 0);
    return FSVG_OK;
}

static fsvg_status end_stack(fsvg_arena *arena, lane *l)
{
    size_t depth = l->depth;
    FSVG_TRY(FSVG_RESERVE(arena, l->frames, l->frames.len + depth));
    memcpy(l->frames.items + l->frames.len, l->level_frames.items, depth * sizeof(uint32_t));
    l->frames.len += depth;
    l->lines.items[l->lines.len - 1].depth = (uint32_t)depth;
    return FSVG_OK;
}

/* Takes lines until one has names to split; `*is_busy` is false if none is left. */
static fsvg_status next_stack(const fsvg_folded_block *block, fsvg_arena *arena, lane *l,
                              bool *is_busy)
{
    fsvg_str text;
    while ((*is_busy = fsvg_str_next_line(&l->unread, &text))) {
        fsvg_counted last = {0}, first;
        fsvg_folded_line line = {.text = text, .kind = fsvg_folded_classify(text, &last)};
        line.count = last.count;
        line.has_two_counts = fsvg_folded_split_count(last.stack, &first);
        FSVG_TRY(FSVG_PUSH(arena, l->lines, line));
        fsvg_str stack = fsvg_str_trim(last.stack);
        while (stack.len > 0 && stack.ptr[stack.len - 1] == ';')
            stack.len--;
        if (stack.len > 0)
            return begin_stack(block, arena, l, stack);
    }
    return FSVG_OK;
}

/* Moves the callee that was right one place up, or gives a new one the last place tried. */
static void learn(name *caller, uint32_t attempt, uint32_t callee)
{
    if (caller->callees[attempt] == callee && attempt > 0) {
        caller->callees[attempt] = caller->callees[attempt - 1];
        attempt--;
    }
    caller->callees[attempt] = callee;
}

static inline fsvg_status step(fsvg_folded_block *block, fsvg_arena *arena, lane *l, bool *is_busy)
{
    fsvg_str rest = {l->stack.ptr + l->done, l->stack.len - l->done};
    uint32_t found = l->guess;
    if (!is_next(name_at(block, found), rest)) {
        if (found != NO_NAME && l->attempt + 1 < GUESSES) {
            guess(block, l, l->caller, l->attempt + 1);
            return FSVG_OK;
        }
        FSVG_TRY(find_name(block, arena, rest, &l->guess));
        found = l->guess;
        learn(name_at(block, l->caller), l->attempt, found);
    } else if (l->attempt > 0) {
        learn(name_at(block, l->caller), l->attempt, found);
    }

    const name *callee = name_at(block, found);
    size_t end = l->done + callee->len;
    l->level_frames.items[l->depth] = callee->frame;
    l->levels.items[l->depth++] = (level){(uint32_t)end, found};
    l->done = end + 1;
    if (end < l->stack.len && l->depth < FSVG_FOLDED_TOO_DEEP) {
        guess(block, l, found, 0);
        return FSVG_OK;
    }
    FSVG_TRY(end_stack(arena, l));
    return next_stack(block, arena, l, is_busy);
}

static void share_out(fsvg_folded_block *block, fsvg_str lines)
{
    for (size_t i = 0; i < FSVG_FOLDED_LANES; i++) {
        lane *l = &block->lanes[i];
        fsvg_str later = fsvg_str_skip(lines, lines.len / (FSVG_FOLDED_LANES - i));
        later = fsvg_str_split(later, '\n').after;
        l->unread = fsvg_str_head(lines, lines.len - later.len);
        l->lines.len = l->frames.len = l->stack.len = l->depth = 0;
        lines = later;
    }
}

fsvg_status fsvg_folded_split_block(fsvg_folded_block *block, fsvg_arena *arena, fsvg_str lines)
{
    if (block->names.len == 0) {
        uint32_t root;
        FSVG_TRY(add_name(block, arena, FSVG_STR(""), &root));
        name_at(block, root)->len = UINT32_MAX;
    }
    share_out(block, lines);
    lane *busy[FSVG_FOLDED_LANES];
    size_t count = 0;
    for (size_t i = 0; i < FSVG_FOLDED_LANES; i++) {
        bool is_busy;
        busy[count] = &block->lanes[i];
        FSVG_TRY(next_stack(block, arena, busy[count], &is_busy));
        count += is_busy;
    }
    while (count > 0) {
        for (size_t i = 0; i < count; i++) {
            bool is_busy = true;
            FSVG_TRY(step(block, arena, busy[i], &is_busy));
            if (!is_busy)
                busy[i] = busy[--count];
        }
    }
    return FSVG_OK;
}

/* The index of the next one, or the length. They are rare, so whole runs are ruled out at once. */
static size_t find_stand_in(const fsvg_ids *frames, size_t at)
{
    for (const size_t run = 16; at + run <= frames->len; at += run) {
        uint32_t bits = 0;
        for (size_t i = 0; i < run; i++)
            bits |= frames->items[at + i];
        if (bits & STAND_IN)
            break;
    }
    while (at < frames->len && !(frames->items[at] & STAND_IN))
        at++;
    return at;
}

fsvg_status fsvg_folded_add_frames(fsvg_folded_block *block, fsvg_profile *profile)
{
    for (const lane *l = block->lanes; l < block->lanes + FSVG_FOLDED_LANES; l++) {
        for (size_t i = 0; (i = find_stand_in(&l->frames, i)) < l->frames.len; i++) {
            uint32_t *frame = &l->frames.items[i];
            name *unknown = name_at(block, *frame - STAND_IN);
            fsvg_frame_text text = {.name = {unknown->text, unknown->len}};
            if (unknown->frame & STAND_IN)
                FSVG_TRY(fsvg_profile_frame(profile, &text, &unknown->frame));
            *frame = unknown->frame;
        }
    }
    return FSVG_OK;
}
