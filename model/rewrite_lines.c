/* Keeps the paths of lines in step with stacks that were rewritten. */
#include "model/rewrite.h"

/* Sets the lines aside, and leaves the profile none. */
static fsvg_status begin_lines(fsvg_profile *profile, fsvg_lines *old, fsvg_sample **samples,
                               fsvg_arena *scratch)
{
    *old = profile->lines;
    FSVG_TRY(FSVG_ALLOC(scratch, *samples, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        (*samples)[i] = profile->samples.items[i];
    return fsvg_lines_init(&profile->arena, &profile->lines);
}

static fsvg_status push_location(fsvg_profile *profile, fsvg_location location, uint32_t *path)
{
    uint32_t id;
    FSVG_TRY(fsvg_lines_add(&profile->arena, &profile->lines, location, &id));
    return fsvg_profile_push_line(profile, id, path);
}

typedef struct step {
    uint64_t place;    /* a path and a stack */
    uint32_t location; /* that stays, or 0 */
} step;

typedef struct fitting {
    fsvg_profile *profile;
    fsvg_arena *arena;
    fsvg_lines old;
    bool *is_located;  /* by frame */
    fsvg_map by_place; /* the new path; deep samples share their callers */
    FSVG_VEC(step) steps;
} fitting;

/* Pairs locations with frames, from the leaf outward. */
static fsvg_status fit_sample(fitting *fit, fsvg_sample *sample)
{
    const fsvg_stacks *stacks = &fit->profile->stacks, *paths = &fit->old.paths;
    uint32_t path = sample->lines, stack = sample->stack, fitted = FSVG_NONE;
    while (path != FSVG_NO_LINES && stack != FSVG_ROOT &&
           (fitted = fsvg_map_get(&fit->by_place, fsvg_pair(path, stack))) == FSVG_NONE) {
        uint32_t location = paths->frame.items[path], frame = stacks->frame.items[stack];
        bool stays = fsvg_lines_location(&fit->old, location).frame == frame;
        FSVG_TRY(FSVG_PUSH(fit->arena, fit->steps,
                           (step){fsvg_pair(path, stack), stays ? location : 0}));
        if (stays || !fit->is_located[frame])
            stack = stacks->parent.items[stack];
        if (fit->is_located[frame])
            path = paths->parent.items[path];
    }
    sample->lines = fitted == FSVG_NONE ? FSVG_NO_LINES : fitted;
    while (fit->steps.len > 0) {
        step next = fit->steps.items[--fit->steps.len];
        if (next.location)
            FSVG_TRY(push_location(fit->profile, fsvg_lines_location(&fit->old, next.location),
                                   &sample->lines));
        FSVG_TRY(fsvg_map_set(fit->arena, &fit->by_place, next.place, sample->lines));
    }
    return FSVG_OK;
}

fsvg_status fsvg_fit_lines(fsvg_profile *profile, fsvg_arena *scratch)
{
    fitting fit = {.profile = profile, .arena = scratch};
    fsvg_sample *samples;
    if (fsvg_lines_are_empty(&profile->lines))
        return FSVG_OK;
    FSVG_TRY(begin_lines(profile, &fit.old, &samples, scratch));
    FSVG_TRY(FSVG_ALLOC(scratch, fit.is_located, profile->frames.list.len));
    for (size_t path = 1; path < fit.old.paths.parent.len; path++)
        fit.is_located[fsvg_lines_location(&fit.old, fit.old.paths.frame.items[path]).frame] = true;
    for (size_t i = 0; i < profile->samples.len; i++)
        FSVG_TRY(fit_sample(&fit, &samples[i]));
    return fsvg_replace_samples(profile, samples);
}

fsvg_status fsvg_reverse_lines(fsvg_profile *profile, fsvg_arena *scratch)
{
    fsvg_lines old;
    fsvg_sample *samples;
    if (fsvg_lines_are_empty(&profile->lines))
        return FSVG_OK;
    FSVG_TRY(begin_lines(profile, &old, &samples, scratch));
    for (size_t i = 0; i < profile->samples.len; i++) {
        uint32_t path = samples[i].lines;
        samples[i].lines = FSVG_NO_LINES;
        for (; path != FSVG_NO_LINES; path = old.paths.parent.items[path]) {
            fsvg_location location = fsvg_lines_location(&old, old.paths.frame.items[path]);
            location.is_inlined = false;
            FSVG_TRY(push_location(profile, location, &samples[i].lines));
        }
    }
    return fsvg_replace_samples(profile, samples);
}
