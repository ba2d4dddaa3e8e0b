/* Changing a profile's samples and stacks in place. Its frames and labels keep their ids. Working
 * arrays go in `scratch`. */
#ifndef FSVG_MODEL_REWRITE_H
#define FSVG_MODEL_REWRITE_H

#include "model/profile.h"

/* Removes each sample `i` for which `keep[i]` is false. The stacks are left as they are. */
fsvg_status fsvg_keep_samples(fsvg_profile *profile, const bool *keep, fsvg_arena *scratch);

/* Turns each sample `i` into `samples[i]`, adding up equal ones; a stack of FSVG_NONE drops it. */
fsvg_status fsvg_replace_samples(fsvg_profile *profile, const fsvg_sample *samples);

/* A profile whose stacks are being built anew. */
typedef struct fsvg_rewrite {
    fsvg_profile *profile;
    fsvg_stacks old;
    const bool *is_used; /* by old stack: some sample lies at or below it */
    uint32_t *moved;     /* by old stack: the new one, or FSVG_NONE to drop its samples */
} fsvg_rewrite;

/* Sets the stacks aside and leaves the profile only a root, for fsvg_profile_push to build on. */
fsvg_status fsvg_rewrite_begin(fsvg_profile *profile, fsvg_arena *scratch, fsvg_rewrite *rewrite);
/* Moves the samples as `moved` says. */
fsvg_status fsvg_rewrite_end(fsvg_rewrite *rewrite, fsvg_arena *scratch);

/* Replaces each frame `f` by `frames[f]`; FSVG_NONE takes it out of its stacks. */
fsvg_status fsvg_replace_frames(fsvg_profile *profile, const uint32_t *frames, fsvg_arena *scratch);

/* Once frames were taken out of some stacks and not of others: takes them out of the lines too. */
fsvg_status fsvg_fit_lines(fsvg_profile *profile, fsvg_arena *scratch);
/* Once the stacks were turned round: turns the lines too. */
fsvg_status fsvg_reverse_lines(fsvg_profile *profile, fsvg_arena *scratch);

#endif
