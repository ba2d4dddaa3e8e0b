/* Comparing two profiles. */
#ifndef FSVG_JOB_DIFF_H
#define FSVG_JOB_DIFF_H

#include "job/job.h"

typedef struct fsvg_comparison {
    fsvg_gate_rule rule;
    fsvg_gate gate; /* the outcome, once fsvg_job_gate has run under --fail-above */
} fsvg_comparison;

fsvg_command fsvg_run_diff;

/* Its steps after loading: compare, select, judge and write. It uses up both profiles; release
 * them whatever the outcome. */
fsvg_status fsvg_job_diff(fsvg_job *job, fsvg_profile *before, fsvg_profile *after);

/* Makes `after` a two-sided profile, with `before` as its earlier side, and sets `job->comparison`.
 * Fails if their shown metrics have different units. */
fsvg_status fsvg_job_compare(fsvg_job *job, fsvg_profile *before, fsvg_profile *after);
/* Judges the selected profile, if a gate was asked for. The writers then show the outcome. */
fsvg_status fsvg_job_gate(fsvg_job *job, const fsvg_profile *profile);

#endif
