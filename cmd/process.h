/* What only a program may touch: signals and the standard streams. */
#ifndef FSVG_CMD_PROCESS_H
#define FSVG_CMD_PROCESS_H

#include "job/job.h"

/* Call it first. From then on, no signal leaves one of the job's files half written. */
void cmd_prepare_process(fsvg_job *job);

#endif
