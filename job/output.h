/* Where a job writes. Files are replaced together and whole, or not at all. */
#ifndef FSVG_JOB_OUTPUT_H
#define FSVG_JOB_OUTPUT_H

#include "job/job.h"

/* Fails if an output would replace something noted with fsvg_job_protect. Opening checks it too. */
fsvg_status fsvg_job_check_outputs(fsvg_job *job);

/* Opens the job's destination. Call it once, after all input is read. */
fsvg_status fsvg_job_open_output(fsvg_job *job, fsvg_output **out);
/* A further file, kept or discarded with the output. */
fsvg_status fsvg_job_write_side_file(fsvg_job *job, const char *path, fsvg_str bytes);

/* The file of --css, which is in the output's folder if it is a bare name. */
fsvg_status fsvg_job_stylesheet_path(fsvg_job *job, const char **path);
#define FSVG_STYLESHEET_MARK "/* flamesvg */\n"
#define FSVG_PALETTE_FILE "palette.map"

/* Opens the destination, and writes a profile or a comparison with `job->writer`. */
fsvg_status fsvg_job_write_profile(fsvg_job *job, const fsvg_profile *profile);

/* Keeps what was written if `status` is FSVG_OK, and otherwise discards it. Returns the first
 * failure. */
fsvg_status fsvg_job_finish(fsvg_job *job, fsvg_status status);
/* Whether the output's reader wanted no more, as `head` does. That needs no message. */
bool fsvg_job_has_closed_pipe(const fsvg_job *job);

#endif
