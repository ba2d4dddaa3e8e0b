/* The HTML report of a profile or a comparison. */
#ifndef FSVG_JOB_REPORT_H
#define FSVG_JOB_REPORT_H

#include "job/job.h"
#include "render/report/report.h"

/* `extra` may be NULL. */
fsvg_status fsvg_write_report(fsvg_job *job, const fsvg_profile *profile,
                              const fsvg_report_extra *extra, fsvg_output *out);

#endif
