/* Turns what perf recorded into the profile's samples, for its text and for perf.data alike. A
 * thread gives a sample its root and labels, and an event its metric. */
#ifndef FSVG_READ_PROFILE_PERF_COLLECTOR_H
#define FSVG_READ_PROFILE_PERF_COLLECTOR_H

#include "read/profile/perf/waits.h"

typedef struct fsvg_perf_sample {
    uint32_t thread, event;
    int64_t time;           /* nanoseconds, or FSVG_NO_TIME */
    int64_t period;         /* not negative */
    const uint32_t *frames; /* frames or places, innermost first */
    size_t depth;
    uint64_t cookie; /* not 0: the kernel deferred the user's part of the stack, under this name */
    bool is_truncated;
    bool names_next; /* sched:sched_switch says which thread runs next */
    uint32_t next_tid;
} fsvg_perf_sample;

/* Steps wait their turn, as the stacks of many samples are found faster together. */
typedef struct fsvg_perf_steps {
    FSVG_VEC(struct fsvg_perf_step) list;
    fsvg_ids frames; /* of each sample in turn */
} fsvg_perf_steps;

typedef struct fsvg_perf_collector {
    fsvg_reader *reader;
    fsvg_perf_tallies tallies;
    fsvg_perf_waits waits;
    FSVG_VEC(struct fsvg_perf_thread) threads;
    FSVG_VEC(struct fsvg_perf_source) events;
    fsvg_map task_by_tid;
    FSVG_VEC(fsvg_perf_steps) deferred; /* by task: since a sample whose stack is not yet whole */
    fsvg_perf_steps pending;
    FSVG_VEC(fsvg_path) paths;
    int64_t first_time, last_time;
    uint64_t kept, lost; /* samples, and events that perf could not keep up with */
} fsvg_perf_collector;

/* It must stay where it is. Its memory is the reader's scratch arena. */
void fsvg_perf_init_collector(fsvg_perf_collector *collector, fsvg_reader *reader);

/* Threads and events are numbered from 0 as they are added. Any text may be empty. */
fsvg_status fsvg_perf_add_thread(fsvg_perf_collector *collector, fsvg_str comm, fsvg_str pid,
                                 fsvg_str tid);
fsvg_status fsvg_perf_add_event(fsvg_perf_collector *collector, fsvg_str name, bool has_period);

/* Call these three in order of time. */
fsvg_status fsvg_perf_add_sample(fsvg_perf_collector *collector, const fsvg_perf_sample *sample);
/* The user's part of the stacks of this thread's samples with this cookie. */
fsvg_status fsvg_perf_add_deferred(fsvg_perf_collector *collector, const fsvg_perf_sample *rest);
fsvg_status fsvg_perf_add_switch(fsvg_perf_collector *collector, uint32_t thread, int64_t time,
                                 fsvg_perf_switch kind);

/* Records what is left, and settles the metrics. Places are still to be expanded. */
fsvg_status fsvg_perf_finish_collecting(fsvg_perf_collector *collector);

#endif
