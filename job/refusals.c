#include "job/refusals.h"

#include "job/options/option.h"
#include "job/writers.h"

fsvg_status fsvg_job_refuse_palette(fsvg_job *job)
{
    /* flamegraph.pl's palettes still give a picture its background. */
    bool has_background = job->writer->parts & FSVG_OUTPUT_SVG_FILE &&
                          job->settings.picture.palette >= FSVG_PALETTE_HOT;
    for (size_t i = 0; i < job->given.len; i++) {
        const fsvg_option *option = job->given.items[i];
        if (option->acts_on & FSVG_OUTPUT_PALETTE && !(option->choices && has_background))
            return fsvg_fail(
                &job->err, FSVG_ERR_USAGE,
                "--%s has no effect on a comparison, which is coloured by change; leave it out",
                option->name);
    }
    return FSVG_OK;
}

fsvg_status fsvg_job_refuse_negate(fsvg_job *job)
{
    return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                     "--negate has no effect on anything but a comparison; leave it out");
}
