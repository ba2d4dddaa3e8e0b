/* Replays records in order of time. It follows what each thread is called and what each process has
 * mapped, so as to turn samples into what the collector takes. That goes out in batches, as the
 * collector runs on another thread. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_MACHINE_H
#define FSVG_READ_PROFILE_PERF_DATA_MACHINE_H

#include "read/profile/perf/data/stacks.h"

typedef struct fsvg_perf_batch_thread {
    fsvg_str name; /* empty when unknown */
    uint32_t pid, tid;
} fsvg_perf_batch_thread;

typedef struct fsvg_perf_batch_item {
    fsvg_perf_record_kind kind; /* a sample, a deferred part or a switch */
    fsvg_perf_switch change;
    size_t first_place;
    fsvg_perf_sample sample; /* without its pointer to those */
} fsvg_perf_batch_item;

/* The zero value is empty. Threads and events are those first used here, in order of number. */
typedef struct fsvg_perf_batch {
    fsvg_arena arena;
    FSVG_VEC(fsvg_perf_batch_thread) threads;
    FSVG_VEC(const fsvg_perf_attr *) events;
    FSVG_VEC(fsvg_perf_batch_item) items;
    fsvg_ids places;
} fsvg_perf_batch;

enum {
    /* A process still has samples a moment after its exit, but not after this many more exits. */
    FSVG_PERF_EXITS_KEPT = 1024
};

typedef struct fsvg_perf_machine {
    fsvg_perf_sites *sites;
    fsvg_perf_spaces spaces;
    fsvg_perf_space *kernel, *guest, *nothing;
    FSVG_VEC(struct fsvg_perf_task) tasks;
    FSVG_VEC(struct fsvg_perf_process) processes;
    fsvg_map task_by_tid, process_by_pid, thread_by_name, event_by_attr;
    fsvg_intern names;
    uint32_t exited[FSVG_PERF_EXITS_KEPT]; /* processes, in a ring */
    size_t exit_count;
    bool keeps_exited; /* `perf record --off-cpu` adds its samples at the very end */
} fsvg_perf_machine;

/* Its memory is that of `sites`. */
fsvg_status fsvg_perf_init_machine(fsvg_perf_machine *machine, fsvg_perf_sites *sites);
fsvg_status fsvg_perf_replay(fsvg_perf_machine *machine, const fsvg_perf_record *record,
                             fsvg_perf_batch *batch);

/* Gives the batch to the collector, and empties it. */
fsvg_status fsvg_perf_collect_batch(fsvg_perf_batch *batch, fsvg_perf_collector *collector);

#endif
