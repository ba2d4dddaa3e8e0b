/* Runs `perf record`: its options, and what to tell a user for whom it does not work. */
#ifndef FSVG_CMD_PERF_H
#define FSVG_CMD_PERF_H

#include "cmd/child.h"
#include "job/job.h"

typedef struct cmd_perf {
    fsvg_job *job;
    FSVG_VEC(const char *) words;
    int file;           /* has no name, so nothing is left however we end */
    bool asks_for_maps; /* the command was told to write /tmp/perf-PID.map */
} cmd_perf;

/* Finds options with which perf works here. Without a command, it is to record --pid.
 * Close `perf` whatever the outcome. */
fsvg_status cmd_open_perf(cmd_perf *perf, fsvg_job *job, const char *const *command, size_t count);
void cmd_close_perf(cmd_perf *perf);

/* Records once, into `file`. perf ends as the command did. */
fsvg_status cmd_run_perf(cmd_perf *perf, cmd_ending *ending);

#endif
