/* Comparing two profiles. A command calls, in order: fsvg_job_prepare, fsvg_job_compare,
 * fsvg_select, fsvg_job_gate, a writer, and cmd_report_gate (cmd/diff.h). */
#ifndef FSVG_JOB_DIFF_H
#define FSVG_JOB_DIFF_H

#include "analyze/compare/gate.h"
#include "job/job.h"

/* The zero value compares weights as they are, with no gate. */
typedef struct fsvg_comparison {
    bool normalize; /* scale the earlier side to the later one's total */
    bool strip_hex;
    bool has_gate;
    fsvg_gate_rule rule; /* options set its `percent` */

    fsvg_gate gate; /* the outcome, once fsvg_job_gate has run with `has_gate` */
} fsvg_comparison;

/* Makes `after` a two-sided profile, with `before` as its earlier side, and sets `job->comparison`,
 * so `comparison` must last as long as the job. `before` is used up; release both whatever the
 * outcome. Fails if their shown metrics have different units. */
fsvg_status fsvg_job_compare(fsvg_job *job, fsvg_comparison *comparison, fsvg_profile *before,
                             fsvg_profile *after);

/* Judges the selected profile, if a gate was asked for. The writers then show the outcome. */
fsvg_status fsvg_job_gate(fsvg_job *job, fsvg_comparison *comparison, const fsvg_profile *profile);

#endif
