#include "job/writers.h"

#include "render/export/speedscope.h"

static fsvg_status write_speedscope(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_write_speedscope(profile, job->settings.picture.title, out);
}

const fsvg_writer fsvg_writer_speedscope = {
    .name = "speedscope", .write = write_speedscope, .uses_order = true};
