/* What stands behind the public header's one type. */
#ifndef FSVG_API_CONTEXT_H
#define FSVG_API_CONTEXT_H

#include "include/flamesvg.h"
#include "job/job.h"

struct fsvg_context {
    fsvg_job job;
    fsvg_profile profile; /* zeroed until something is added */
    bool is_selecting;    /* a selection option was set */
    fsvg_status outcome;  /* of the last call */
};

/* Remembers the outcome of a public call, and gives it in public terms. */
fsvg_result fsvg_context_result(fsvg_context *context, fsvg_status status);

/* Copies the context's profile, which must have some weight, for steps that use theirs up. Release
 * `copy` whatever the outcome. */
fsvg_status fsvg_context_copy(const fsvg_context *context, fsvg_profile *copy, fsvg_error *err);
/* Gives what the options select of it: the profile itself, or one made in the zeroed `storage`.
 * Release that whatever the outcome. */
fsvg_status fsvg_context_select(fsvg_context *context, fsvg_profile *storage,
                                const fsvg_profile **selected);

#endif
