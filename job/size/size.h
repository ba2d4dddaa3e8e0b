/* The steps of a size report: weigh, compare, check, write. */
#ifndef FSVG_JOB_SIZE_SIZE_H
#define FSVG_JOB_SIZE_SIZE_H

#include "job/job.h"
#include "render/size/report.h"

fsvg_command fsvg_run_size;

/* Must not move once made. The zero value may be released. */
typedef struct fsvg_size_study {
    fsvg_bundle bundle, baseline;
    fsvg_size_summary summary, baseline_summary;
    fsvg_budgets budgets;
    fsvg_size_report report;
} fsvg_size_study;

/* Release `study` whatever the outcome. */
fsvg_status fsvg_job_study_sizes(fsvg_job *job, const char *const *paths, size_t count,
                                 fsvg_size_study *study);
void fsvg_size_study_release(fsvg_size_study *study);

/* Applies --countname to the bundle or the baseline, once read, and refuses to mix units. */
fsvg_status fsvg_job_settle_unit(fsvg_job *job, fsvg_size_study *study, bool is_baseline);

typedef struct fsvg_compression {
    bool brotli;
    bool estimates_savings;
    size_t jobs;
} fsvg_compression;

/* Compresses the modules that gave their bytes, on several threads. */
fsvg_status fsvg_compress_modules(fsvg_bundle *bundle, fsvg_compression plan, fsvg_error *err);

#endif
