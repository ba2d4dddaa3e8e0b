/* What the commands that compare two profiles share. */
#ifndef FSVG_CMD_DIFF_H
#define FSVG_CMD_DIFF_H

#include "cmd/command.h"
#include "job/diff.h"

/* --normalize, --strip-hex and --fail-above. The target is the command's own struct, whose first
 * member must be an fsvg_comparison. */
extern const fsvg_option_group cmd_comparison_options;

/* Names on standard error what failed the gate, if anything did, and sets `call->gate_failed`. */
fsvg_status cmd_report_gate(cmd_call *call, const fsvg_profile *profile);

#endif
