#include "job/writers.h"

#include "render/export/pprof.h"

static fsvg_status write_pprof(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    (void)job;
    fsvg_arena scratch = {0};
    fsvg_status status = fsvg_write_pprof(profile, &scratch, out);
    fsvg_arena_free(&scratch);
    return status;
}

const fsvg_writer fsvg_writer_pprof = {.name = "pprof", .write = write_pprof};
