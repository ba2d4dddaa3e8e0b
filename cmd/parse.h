/* From arguments to a call. */
#ifndef FSVG_CMD_PARSE_H
#define FSVG_CMD_PARSE_H

#include "cmd/commands.h"

/* `args` are those after the command's name, and must outlive the call. */
fsvg_status cmd_parse(const cmd_command *command, char *const *args, size_t count, cmd_call *call,
                      cmd_general *general);

#endif
