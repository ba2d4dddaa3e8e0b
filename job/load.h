/* Reading a job's profiles. */
#ifndef FSVG_JOB_LOAD_H
#define FSVG_JOB_LOAD_H

#include "job/job.h"

/* Reads and merges the files; none means standard input. Release `profile` whatever the outcome. */
fsvg_status fsvg_job_load(fsvg_job *job, const char *const *paths, size_t count,
                          fsvg_profile *profile);

/* The steps of that. `profile` may be zeroed, and is unchanged if the input cannot be read. */
fsvg_status fsvg_job_add_file(fsvg_job *job, const char *path, fsvg_profile *profile);
fsvg_status fsvg_job_add_input(fsvg_job *job, fsvg_input *in, fsvg_profile *profile);

#endif
