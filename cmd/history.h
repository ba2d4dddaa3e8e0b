/* What the history commands share. */
#ifndef FSVG_CMD_HISTORY_H
#define FSVG_CMD_HISTORY_H

#include "cmd/command.h"
#include "job/history/history.h"

/* Reads the value of a time option, and leaves `*time` alone if there is none. All the ages of one
 * command count back from the same `now`, so that ranges meet exactly. */
fsvg_status cmd_parse_time(fsvg_job *job, const char *option, const char *value, int64_t now,
                           int64_t *time);

#endif
