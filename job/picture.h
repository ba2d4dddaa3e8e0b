/* A profile or a comparison as one picture. */
#ifndef FSVG_JOB_PICTURE_H
#define FSVG_JOB_PICTURE_H

#include "job/job.h"

fsvg_status fsvg_job_write_picture(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out);

#endif
