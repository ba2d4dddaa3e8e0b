/* What stands behind the public header's one type. */
#ifndef FSVG_API_CONTEXT_H
#define FSVG_API_CONTEXT_H

#include "include/flamesvg.h"
#include "job/job.h"

struct fsvg_context {
    fsvg_job job;
    fsvg_profile profile; /* zeroed until something is added */
    fsvg_status outcome;  /* of the last call */
};

/* Remembers the outcome of a public call, and gives it in public terms. */
fsvg_result fsvg_context_result(fsvg_context *context, fsvg_status status);
/* Fails unless there is something to draw. */
fsvg_status fsvg_context_check_weight(fsvg_context *context);

#endif
