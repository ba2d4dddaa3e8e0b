/* A profile's activity over time, as a picture. */
#ifndef FSVG_JOB_HEAT_MAP_H
#define FSVG_JOB_HEAT_MAP_H

#include "job/job.h"

fsvg_status fsvg_job_write_heat_map(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out);

#endif
