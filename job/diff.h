/* Comparing two sets of runs. */
#ifndef FSVG_JOB_DIFF_H
#define FSVG_JOB_DIFF_H

#include "analyze/compare/verdict.h"
#include "job/job.h"

typedef struct fsvg_comparison {
    fsvg_sides sides;
    fsvg_verdict verdict; /* once fsvg_job_judge has run */
    fsvg_strs cautions;   /* the warnings that reading gave */
} fsvg_comparison;

/* One side's runs, in one profile. */
typedef struct fsvg_side_input {
    fsvg_profile profile;
    fsvg_side_runs runs;
} fsvg_side_input;

/* Its operands are the earlier side's paths, then the later side's. */
fsvg_command fsvg_run_diff;

/* Its steps after loading: compare, select, judge and write. `inputs` is by fsvg_side. It uses up
 * both profiles; release them whatever the outcome. */
fsvg_status fsvg_job_diff(fsvg_job *job, fsvg_side_input inputs[2]);

/* Joins the earlier profile into the later one, and sets `job->comparison`. Fails if their shown
 * metrics disagree, or if a gate would judge a part of one. */
fsvg_status fsvg_job_compare(fsvg_job *job, fsvg_side_input inputs[2]);
/* Judges the selected profile, and turns its weights into means. The writers then show the verdict.
 */
fsvg_status fsvg_job_judge(fsvg_job *job, fsvg_profile *profile);

#endif
