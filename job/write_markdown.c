#include "job/answer.h"
#include "job/writers.h"

static fsvg_status write_markdown(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_job_write_prose(job, profile, true, out);
}

const fsvg_writer fsvg_writer_markdown = {.name = "md", .write = write_markdown};
