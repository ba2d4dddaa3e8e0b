/* The history commands. The first operand of each is the database. */
#ifndef FSVG_JOB_HISTORY_HISTORY_H
#define FSVG_JOB_HISTORY_HISTORY_H

#include "job/job.h"

/* Stores each file as a profile of its own: all of them, or none. */
fsvg_command fsvg_run_history_add;
fsvg_command fsvg_run_history_query;
fsvg_command fsvg_run_history_list;
fsvg_command fsvg_run_history_prune;

#endif
