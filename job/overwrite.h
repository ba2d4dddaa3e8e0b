/* Keeps a job's outputs from replacing what it reads. */
#ifndef FSVG_JOB_OVERWRITE_H
#define FSVG_JOB_OVERWRITE_H

#include "job/job.h"

/* Notes a file or folder that the job reads; NULL is none. See fsvg_job_input. */
fsvg_status fsvg_job_protect(fsvg_job *job, const char *path, bool is_named);

/* Fails if writing to `path`, the value of `option`, would destroy an input or a database. NULL
 * and "-" are standard output. A file that holds `mark` near its start is an earlier output. */
fsvg_status fsvg_job_check_overwrite(fsvg_job *job, const char *option, const char *path,
                                     const char *mark);

#endif
