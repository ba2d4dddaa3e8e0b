/* `flamesvg record`: runs a command under perf, and shows the result. */
#ifndef FSVG_CMD_RECORD_H
#define FSVG_CMD_RECORD_H

#include "job/job.h"

fsvg_status cmd_run_record(fsvg_job *job, const char *const *command, size_t count);

#endif
