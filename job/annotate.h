/* --annotate and --source: which functions to list by line, and the text of those lines. */
#ifndef FSVG_JOB_ANNOTATE_H
#define FSVG_JOB_ANNOTATE_H

#include "job/job.h"
#include "render/answer.h"

static inline bool fsvg_asks_for_lines(const fsvg_settings *settings)
{
    return settings->annotate || settings->source;
}

/* Fills `answer->lines` if an option asks for them. Its summary must be made. */
fsvg_status fsvg_job_annotate(fsvg_job *job, fsvg_answer *answer);

#endif
