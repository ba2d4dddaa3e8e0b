/* Reading the runs of a comparison's two sides. */
#ifndef FSVG_JOB_RUNS_H
#define FSVG_JOB_RUNS_H

#include "job/job.h"
#include "model/runs.h"

typedef struct fsvg_run_paths {
    fsvg_strs files;
    const char *folder;  /* if that is all the user named; otherwise NULL */
    fsvg_side_runs runs; /* how the files are dealt, in order */
} fsvg_run_paths;

/* A folder stands for the files in it, but for hidden ones. */
fsvg_status fsvg_job_list_runs(fsvg_job *job, const char *const *paths, size_t count,
                               fsvg_run_paths *listed);

/* Reads each side into one zeroed profile, in which a label tells the runs apart (model/runs.h).
 * With several runs --range applies here, to each. Adds the warnings to `cautions`, fit for an
 * output. Release the profiles whatever the outcome. */
fsvg_status fsvg_job_load_runs(fsvg_job *job, const fsvg_run_paths sides[2],
                               fsvg_profile *profiles[2], fsvg_strs *cautions);

#endif
