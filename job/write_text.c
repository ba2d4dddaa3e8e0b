#include "job/answer.h"
#include "job/writers.h"

static fsvg_status write_text(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_job_write_prose(job, profile, false, out);
}

const fsvg_writer fsvg_writer_text = {.name = "text", .write = write_text};
