#include "job/writers.h"

#include "render/export/folded.h"

static fsvg_status write_folded(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    (void)job;
    return fsvg_write_folded(profile, out);
}

const fsvg_writer fsvg_writer_folded = {.name = "folded", .write = write_folded};
