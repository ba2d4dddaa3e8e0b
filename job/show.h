/* The default command: profiles, merged. */
#ifndef FSVG_JOB_SHOW_H
#define FSVG_JOB_SHOW_H

#include "job/job.h"

fsvg_command fsvg_run_show;

/* Its steps after loading. It replaces `*profile` with what is selected of it. */
fsvg_status fsvg_job_show(fsvg_job *job, fsvg_profile *profile);

#endif
