/* Options that only comparisons use, or that only they ignore. */
#ifndef FSVG_JOB_REFUSALS_H
#define FSVG_JOB_REFUSALS_H

#include "job/job.h"

/* For a picture that is coloured by change: refuses the options that choose other colours. */
fsvg_status fsvg_job_refuse_palette(fsvg_job *job);
/* Fails, for --negate where nothing is compared. */
fsvg_status fsvg_job_refuse_negate(fsvg_job *job);

#endif
