/* Off-CPU time: how long each thread was switched out, under the stack at which it left. */
#ifndef FSVG_READ_PROFILE_PERF_WAITS_H
#define FSVG_READ_PROFILE_PERF_WAITS_H

#include "read/profile/perf/tallies.h"

typedef enum fsvg_perf_switch {
    FSVG_PERF_SWITCH_IN,
    FSVG_PERF_BLOCKED,
    FSVG_PERF_PREEMPTED,
    FSVG_PERF_EXITED,
} fsvg_perf_switch;

/* A task is a thread's id, numbered from 0. Set `tallies` and leave the rest zero. */
typedef struct fsvg_perf_waits {
    fsvg_perf_tallies *tallies;
    FSVG_VEC(struct fsvg_perf_wait) by_task;
    fsvg_map labels_by_state;
    uint32_t tally;
    bool has_tally, has_switch_records;
    /* A dying thread's last switch is recorded too, with no exit to tell it from a wait. */
    bool may_hide_exits;
    int64_t total, stackless, count, endless;
} fsvg_perf_waits;

/* Whether --metric asks for them. */
bool fsvg_perf_wants_waits(const fsvg_reader *reader);

/* A sample of a switch gives its stack to the wait that follows. */
fsvg_status fsvg_perf_note_stack(fsvg_perf_waits *waits, uint32_t task,
                                 const fsvg_perf_observation *seen);
/* A switch record. `seen` has the thread's own stack and labels, and the time. */
fsvg_status fsvg_perf_note_switch(fsvg_perf_waits *waits, uint32_t task, fsvg_perf_switch kind,
                                  const fsvg_perf_observation *seen);
/* What sched:sched_switch says, for a recording without those. Either task may be FSVG_NONE. */
fsvg_status fsvg_perf_note_handover(fsvg_perf_waits *waits, uint32_t from, uint32_t to,
                                    const fsvg_perf_observation *seen);
/* Ends the waits that outlast the recording, and tells the user what is missing. */
fsvg_status fsvg_perf_finish_waits(fsvg_perf_waits *waits, int64_t end);

#endif
