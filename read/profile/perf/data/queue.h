/* Puts records in order of time. Each processor's come in order already, so the queue holds runs of
 * them, in a heap, and merges those. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_QUEUE_H
#define FSVG_READ_PROFILE_PERF_DATA_QUEUE_H

#include "read/profile/perf/data/chunk.h"

/* The zero value is empty. Free `arena` at the end. */
typedef struct fsvg_perf_queue {
    fsvg_arena arena;
    FSVG_VEC(struct fsvg_perf_run) runs;
    FSVG_VEC(fsvg_perf_chunk *) spare;
    size_t held; /* chunks */
    uint64_t run_count, settled;
} fsvg_perf_queue;

/* A chunk to fill. */
fsvg_status fsvg_perf_spare_chunk(fsvg_perf_queue *queue, fsvg_perf_chunk **chunk);
/* Takes it back, filled. */
fsvg_status fsvg_perf_enqueue(fsvg_perf_queue *queue, fsvg_perf_chunk *chunk);
/* The next record whose turn has come, or NULL. It lasts until its chunk is handed out again. */
const fsvg_perf_record *fsvg_perf_dequeue(fsvg_perf_queue *queue);

#endif
