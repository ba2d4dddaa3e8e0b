#include "model/rewrite.h"

#include "model/merge.h"

fsvg_status fsvg_replace_samples(fsvg_profile *profile, const fsvg_sample *samples)
{
    fsvg_profile old = *profile;
    memset(&profile->samples, 0, sizeof profile->samples);
    memset(&profile->sample_ids, 0, sizeof profile->sample_ids);
    memset(&profile->events, 0, sizeof profile->events);
    memset(&profile->metrics, 0, sizeof profile->metrics);
    for (size_t i = 0; i < old.metrics.len; i++) {
        fsvg_metric emptied = old.metrics.items[i];
        emptied.sum = 0;
        emptied.by_sample = emptied.by_event = (fsvg_int64s){0};
        FSVG_TRY(FSVG_PUSH(&profile->arena, profile->metrics, emptied));
    }
    return fsvg_import_samples(profile, &old, samples, NULL);
}

fsvg_status fsvg_keep_samples(fsvg_profile *profile, const bool *keep, fsvg_arena *scratch)
{
    fsvg_sample *samples;
    FSVG_TRY(FSVG_ALLOC(scratch, samples, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++) {
        samples[i] = profile->samples.items[i];
        if (!keep[i])
            samples[i].stack = FSVG_NONE;
    }
    return fsvg_replace_samples(profile, samples);
}

fsvg_status fsvg_rewrite_begin(fsvg_profile *profile, fsvg_arena *scratch, fsvg_rewrite *rewrite)
{
    fsvg_stacks old = profile->stacks;
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(scratch, is_used, old.parent.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        for (uint32_t stack = profile->samples.items[i].stack; !is_used[stack];
             stack = old.parent.items[stack])
            is_used[stack] = true;
    *rewrite = (fsvg_rewrite){.profile = profile, .old = old, .is_used = is_used};
    FSVG_TRY(FSVG_ALLOC(scratch, rewrite->moved, old.parent.len));
    profile->stacks = (fsvg_stacks){0};
    FSVG_TRY(fsvg_stacks_init(&profile->arena, &profile->stacks));
    FSVG_TRY(FSVG_RESERVE(&profile->arena, profile->stacks.parent, old.parent.len));
    return FSVG_RESERVE(&profile->arena, profile->stacks.frame, old.parent.len);
}

static void release_old_stacks(fsvg_rewrite *rewrite)
{
    FSVG_RELEASE(&rewrite->profile->arena, rewrite->old.parent);
    FSVG_RELEASE(&rewrite->profile->arena, rewrite->old.frame);
}

fsvg_status fsvg_rewrite_end(fsvg_rewrite *rewrite, fsvg_arena *scratch)
{
    fsvg_profile *profile = rewrite->profile;
    fsvg_sample *samples;
    FSVG_TRY(FSVG_ALLOC(scratch, samples, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++) {
        samples[i] = profile->samples.items[i];
        samples[i].stack = rewrite->moved[samples[i].stack];
    }
    release_old_stacks(rewrite);
    return fsvg_replace_samples(profile, samples);
}

/* Leaves samples that are equal apart, for the caller to add up. */
static fsvg_status replace_in_lines(fsvg_profile *profile, const uint32_t *frames,
                                    fsvg_arena *scratch)
{
    if (fsvg_lines_are_empty(&profile->lines))
        return FSVG_OK;
    fsvg_profile old = *profile;
    uint32_t *lines;
    FSVG_TRY(fsvg_lines_init(&profile->arena, &profile->lines));
    FSVG_TRY(fsvg_import_lines(profile, &old, frames, scratch, &lines));
    for (size_t i = 0; i < profile->samples.len; i++)
        profile->samples.items[i].lines = lines[profile->samples.items[i].lines];
    return FSVG_OK;
}

fsvg_status fsvg_replace_frames(fsvg_profile *profile, const uint32_t *frames, fsvg_arena *scratch)
{
    fsvg_rewrite to;
    FSVG_TRY(replace_in_lines(profile, frames, scratch));
    FSVG_TRY(fsvg_rewrite_begin(profile, scratch, &to));
    for (size_t old = 1; old < to.old.parent.len; old++) {
        if (!to.is_used[old])
            continue;
        uint32_t frame = frames[to.old.frame.items[old]];
        to.moved[old] = to.moved[to.old.parent.items[old]];
        if (frame != FSVG_NONE)
            FSVG_TRY(fsvg_profile_push(profile, frame, &to.moved[old]));
    }
    return fsvg_rewrite_end(&to, scratch);
}
