/* Starting another program, and waiting for it. */
#ifndef FSVG_CMD_CHILD_H
#define FSVG_CMD_CHILD_H

#include "base/error.h"
#include "base/str.h"

typedef struct cmd_child {
    const char *const *words; /* end in NULL */
    int messages;             /* takes its output and errors; -1 leaves it ours */
    bool leaves_output;       /* our standard output is taken, so its own goes to standard error */
    double seconds;           /* above 0: it is interrupted after this long */
    int started_file;         /* that time counts from the first byte in this file */
} cmd_child;

typedef struct cmd_ending {
    int exit_status, signal; /* one of them, or neither, is not 0 */
    bool was_interrupted;    /* by the user */
    bool ran_out_of_time;
} cmd_ending;

/* Whether the shell would find a program of this name. */
bool cmd_can_run(const char *name);

/* Meanwhile a signal to end us interrupts the child instead. */
fsvg_status cmd_run_child(const cmd_child *child, cmd_ending *ending, fsvg_error *err);

#endif
