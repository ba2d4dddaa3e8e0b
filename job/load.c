#include "job/load.h"

#include "job/overwrite.h"
#include "model/merge.h"
#include "read/read.h"
#include "read/unsupported.h"

static fsvg_status absorb(fsvg_job *job, fsvg_profile *profile, fsvg_profile *further)
{
    if (profile->metrics.len > 0)
        return fsvg_profile_merge(profile, further, &job->err);
    fsvg_profile_release(profile);
    *profile = *further;
    *further = (fsvg_profile){0};
    return FSVG_OK;
}

static fsvg_status check_trailer(fsvg_job *job, const fsvg_input *in)
{
    if (!fsvg_input_has_trailer(in))
        return FSVG_OK;
    if (job->settings.read.strict)
        return fsvg_fail(&job->err, FSVG_ERR_SYNTAX, "%s: other bytes follow the gzip data",
                         fsvg_input_name(in));
    fsvg_warn(&job->warnings, "%s: skipped the bytes that follow the gzip data",
              fsvg_input_name(in));
    return FSVG_OK;
}

fsvg_status fsvg_job_add_input(fsvg_job *job, fsvg_input *in, fsvg_profile *profile)
{
    fsvg_profile further;
    fsvg_status status =
        fsvg_read_profile(in, &job->settings.read, &job->warnings, &further, &job->err);
    if (status == FSVG_OK)
        status = check_trailer(job, in);
    if (status == FSVG_OK)
        status = absorb(job, profile, &further);
    fsvg_profile_release(&further);
    return status;
}

fsvg_status fsvg_job_add_file(fsvg_job *job, const char *path, fsvg_profile *profile)
{
    fsvg_input *in;
    FSVG_TRY(fsvg_job_protect(job, path, true));
    fsvg_status status = fsvg_input_open(path, &in, &job->err);
    const char *advice =
        status == FSVG_ERR_IO ? fsvg_unsupported_folder_advice(fsvg_str_of(path)) : NULL;
    if (advice)
        return fsvg_fail(&job->err, status, "%s; %s", job->err.message, advice);
    FSVG_TRY(status);
    status = fsvg_job_add_input(job, in, profile);
    fsvg_input_close(in);
    return status;
}

fsvg_status fsvg_job_load(fsvg_job *job, const char *const *paths, size_t count,
                          fsvg_profile *profile)
{
    *profile = (fsvg_profile){0};
    for (size_t i = 0; i < FSVG_MAX(count, 1); i++) {
        fsvg_status status = fsvg_job_add_file(job, count > 0 ? paths[i] : "-", profile);
        /* One idle process among many is no reason to draw none. */
        if (status == FSVG_ERR_EMPTY && (i + 1 < count || profile->metrics.len > 0))
            fsvg_warn(&job->warnings, "%s", job->err.message);
        else
            FSVG_TRY(status);
    }
    const fsvg_metric *shown = fsvg_shown_metric(profile);
    if (shown->sum == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "the profile has no weight in its metric \"%s\"; choose another with "
                         "--metric",
                         shown->name);
    return FSVG_OK;
}
