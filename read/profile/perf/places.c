#include "read/profile/perf/places.h"

#include "model/rewrite.h"

typedef struct expansion {
    fsvg_reader *reader;
    const fsvg_perf_places *places;
    bool *drops_callers; /* by frame */
    uint32_t *depths;    /* by old stack */
    uint32_t *lines;     /* by old stack */
} expansion;

fsvg_status fsvg_perf_close_place(fsvg_reader *reader, fsvg_perf_places *places, uint32_t *place)
{
    if (places->ends.len >= FSVG_PERF_FIRST_PLACE - 1 || places->frames.len >= FSVG_NONE)
        return FSVG_ERR_MEMORY;
    *place = FSVG_PERF_FIRST_PLACE + (uint32_t)places->ends.len;
    return FSVG_PUSH(&reader->scratch, places->ends, (uint32_t)places->frames.len);
}

static void find_skipped(const fsvg_reader *reader, bool *drops_callers)
{
    const fsvg_strs *names = &reader->options->collapse.skip_after;
    const fsvg_frames *frames = &reader->profile->frames;
    for (size_t i = 0; i < names->len; i++)
        for (uint32_t frame = 1; frame < frames->list.len; frame++)
            drops_callers[frame] |=
                fsvg_str_equal(fsvg_name_unmarked(fsvg_frame_name(frames, frame)),
                               fsvg_name_unmarked(names->items[i]));
}

static fsvg_status expand_stack(const expansion *e, fsvg_rewrite *rewrite, size_t old)
{
    uint32_t parent = rewrite->old.parent.items[old], id = rewrite->old.frame.items[old];
    fsvg_located only = {.frame = id};
    const fsvg_located *next = &only, *end = next + 1;
    if (id >= FSVG_PERF_FIRST_PLACE) {
        const uint32_t *ends = e->places->ends.items + (id - FSVG_PERF_FIRST_PLACE);
        next = e->places->frames.items + (id > FSVG_PERF_FIRST_PLACE ? ends[-1] : 0);
        end = e->places->frames.items + *ends;
    }
    if ((size_t)(end - next) + e->depths[parent] > FSVG_MAX_DEPTH)
        return fsvg_too_deep(e->reader);
    e->depths[old] = e->depths[parent] + (uint32_t)(end - next);

    fsvg_sample sample = {.stack = rewrite->moved[parent], .lines = e->lines[parent]};
    for (; next < end; next++) {
        if (e->drops_callers[next->frame])
            sample = (fsvg_sample){0};
        FSVG_TRY(fsvg_reader_enter(e->reader, *next, &sample));
    }
    rewrite->moved[old] = sample.stack;
    e->lines[old] = sample.lines;
    return FSVG_OK;
}

static fsvg_status expand(fsvg_reader *reader, const fsvg_perf_places *places, fsvg_arena *arena)
{
    fsvg_profile *profile = reader->profile;
    expansion e = {.reader = reader, .places = places};
    size_t count = profile->stacks.parent.len;
    FSVG_TRY(FSVG_ALLOC(arena, e.drops_callers, profile->frames.list.len));
    FSVG_TRY(FSVG_ALLOC(arena, e.depths, count));
    FSVG_TRY(FSVG_ALLOC(arena, e.lines, count));
    find_skipped(reader, e.drops_callers);

    fsvg_map_release(&profile->arena, &profile->stacks.distant_children);
    fsvg_rewrite rewrite;
    FSVG_TRY(fsvg_rewrite_begin(profile, arena, &rewrite));
    for (size_t old = 1; old < count; old++)
        if (rewrite.is_used[old])
            FSVG_TRY(expand_stack(&e, &rewrite, old));
    for (size_t i = 0; i < profile->samples.len; i++)
        profile->samples.items[i].lines = e.lines[profile->samples.items[i].stack];
    return fsvg_rewrite_end(&rewrite, arena);
}

fsvg_status fsvg_perf_expand_places(fsvg_reader *reader, const fsvg_perf_places *places)
{
    if (places->ends.len == 0 && reader->options->collapse.skip_after.len == 0)
        return FSVG_OK;
    fsvg_arena arena = {0};
    fsvg_status status = expand(reader, places, &arena);
    fsvg_arena_free(&arena);
    return status;
}
