/* What the text, Markdown and JSON writers share. */
#ifndef FSVG_JOB_ANSWER_H
#define FSVG_JOB_ANSWER_H

#include "job/job.h"
#include "render/answer.h"

/* The shown metric under --countname and --factor. */
fsvg_measure fsvg_job_measure(const fsvg_job *job, const fsvg_profile *profile);

/* The answer borrows from `profile` and from the job's arena. It has no sandwich. */
fsvg_status fsvg_job_answer(fsvg_job *job, const fsvg_profile *profile, fsvg_answer *answer);

fsvg_status fsvg_job_write_prose(fsvg_job *job, const fsvg_profile *profile, bool is_markdown,
                                 fsvg_output *out);

#endif
