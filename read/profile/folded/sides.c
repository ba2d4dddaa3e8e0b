/* Takes the earlier counts back off the names that they were read as part of. */
#include "read/profile/folded/folded.h"

#include "model/merge.h"

typedef struct splitter {
    const fsvg_profile *plain;
    fsvg_profile *sides;
    uint32_t *callers; /* new ids by old, for the stacks that have callees */
} splitter;

static fsvg_status import_callers(splitter *s, fsvg_arena *arena)
{
    const fsvg_stacks *stacks = &s->plain->stacks;
    uint32_t *frames;
    FSVG_TRY(FSVG_ALLOC(arena, frames, s->plain->frames.list.len));
    for (size_t i = 0; i < s->plain->frames.list.len; i++)
        frames[i] = FSVG_NONE;
    for (size_t i = 1; i < stacks->parent.len; i++) {
        uint32_t caller = stacks->frame.items[stacks->parent.items[i]];
        if (stacks->parent.items[i] == FSVG_ROOT || frames[caller] != FSVG_NONE)
            continue;
        fsvg_frame_text text = fsvg_frame_describe(&s->plain->frames, caller);
        FSVG_TRY(fsvg_profile_frame(s->sides, &text, &frames[caller]));
    }
    return fsvg_import_stacks(s->sides, s->plain, frames, arena, &s->callers);
}

/* Records `lines` lines of one sample, whose later counts add up to `after`. */
static fsvg_status split_sample(const splitter *s, size_t sample, int64_t lines, int64_t after)
{
    const fsvg_stacks *stacks = &s->plain->stacks;
    uint32_t leaf = s->plain->samples.items[sample].stack;
    fsvg_str name = fsvg_frame_name(&s->plain->frames, stacks->frame.items[leaf]);
    fsvg_counted parts = {.count = name}; /* as it is where the stack is empty */
    fsvg_folded_split_count(name, &parts);
    name = fsvg_str_trim_end(parts.stack);

    uint32_t stack = s->callers[stacks->parent.items[leaf]], frame;
    if (name.len > 0) {
        FSVG_TRY(fsvg_profile_frame(s->sides, &(fsvg_frame_text){.name = name}, &frame));
        FSVG_TRY(fsvg_profile_push(s->sides, frame, &stack));
    }
    fsvg_weight weight = {0};
    if (!fsvg_parse_decimal(parts.count, &weight.amount) ||
        __builtin_mul_overflow(weight.amount.digits, lines, &weight.amount.digits))
        return FSVG_ERR_OVERFLOW;
    FSVG_TRY(fsvg_profile_record(s->sides, (fsvg_sample){.stack = stack, .side = FSVG_BEFORE},
                                 FSVG_NO_TIME, &weight, 1));
    weight.amount = (fsvg_decimal){after, s->plain->metrics.items[0].scale};
    return fsvg_profile_record(s->sides, (fsvg_sample){.stack = stack}, FSVG_NO_TIME, &weight, 1);
}

static fsvg_status split_sides(splitter *s, fsvg_arena *arena)
{
    const fsvg_profile *plain = s->plain;
    const fsvg_metric *counts = &plain->metrics.items[0], *lines = &plain->metrics.items[1];
    FSVG_TRY(fsvg_profile_init_like(s->sides, plain));
    s->sides->metrics.len = 1;
    FSVG_TRY(import_callers(s, arena));
    for (size_t i = 0; i < plain->events.len; i++)
        FSVG_TRY(split_sample(s, plain->events.items[i].sample, 1, fsvg_event_weight(counts, i)));
    for (size_t i = 0; plain->timing == FSVG_TIMING_NONE && i < plain->samples.len; i++)
        FSVG_TRY(split_sample(s, i, fsvg_sample_weight(lines, i), fsvg_sample_weight(counts, i)));
    s->sides->metrics.items[0].was_rounded |= counts->was_rounded;
    return FSVG_OK;
}

fsvg_status fsvg_folded_split_sides(fsvg_reader *reader)
{
    fsvg_profile plain = *reader->profile;
    fsvg_status status =
        split_sides(&(splitter){.plain = &plain, .sides = reader->profile}, &reader->scratch);
    fsvg_profile_release(&plain);
    return status;
}
