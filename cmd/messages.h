/* Standard error: warnings, progress and what --verbose adds. */
#ifndef FSVG_CMD_MESSAGES_H
#define FSVG_CMD_MESSAGES_H

#include "cmd/commands.h"

/* Sends the job's warnings and progress here, as far as the user wants them. */
void cmd_connect_messages(fsvg_job *job, const cmd_general *general);
void cmd_clear_progress(void);

#endif
