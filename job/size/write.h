/* The formats that a size report can be written in. */
#ifndef FSVG_JOB_SIZE_WRITE_H
#define FSVG_JOB_SIZE_WRITE_H

#include "job/job.h"
#include "render/size/report.h"

typedef fsvg_status fsvg_size_writer(fsvg_job *job, const fsvg_size_report *report,
                                     fsvg_output *out);

fsvg_size_writer fsvg_job_write_size_text, fsvg_job_write_size_markdown, fsvg_job_write_size_json,
    fsvg_job_write_size_picture, fsvg_job_write_size_page;

#endif
