#include "job/show.h"

#include "job/load.h"
#include "job/output.h"
#include "job/refusals.h"
#include "job/writers.h"

fsvg_status fsvg_job_show(fsvg_job *job, fsvg_profile *profile)
{
    /* Scripts for flamegraph.pl give it to folded stacks of one count and of two alike. */
    if (job->settings.picture.negate && !profile->is_diff && !profile->traits.is_folded)
        return fsvg_job_refuse_negate(job);
    FSVG_TRY(fsvg_select(profile, &job->settings.selection, &job->warnings, &job->err));
    return fsvg_job_write_profile(job, profile);
}

fsvg_status fsvg_run_show(fsvg_job *job, const char *const *operands, size_t count)
{
    FSVG_TRY(fsvg_job_prepare(job, "svg"));
    fsvg_profile profile;
    fsvg_status status = fsvg_job_load(job, operands, count, &profile);
    if (status == FSVG_OK)
        status = fsvg_job_show(job, &profile);
    fsvg_profile_release(&profile);
    return status;
}
