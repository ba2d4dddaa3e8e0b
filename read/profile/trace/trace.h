/* What is gathered from a Trace Event file. Its events come in any order, so nothing is recorded
 * until all are read. Times are nanoseconds. */
#ifndef FSVG_READ_PROFILE_TRACE_TRACE_H
#define FSVG_READ_PROFILE_TRACE_TRACE_H

#include "read/profile/v8/v8.h"

#define FSVG_METRIC_DURATION "duration"

typedef struct fsvg_trace_span {
    int64_t start, end;
    uint32_t site;
} fsvg_trace_span;

/* One half of a span: a `B` or an `E` event. */
typedef struct fsvg_trace_edge {
    int64_t time;
    uint32_t site; /* FSVG_NONE for an end that has no name */
    bool is_end;
} fsvg_trace_edge;

/* What a sample of `stack_frames` says that it weighs. */
typedef struct fsvg_trace_weight {
    uint32_t event; /* in `ids`: what was counted, such as "cycles" */
    fsvg_decimal amount;
} fsvg_trace_weight;

/* A thread, or the asynchronous events that share a category and an id. */
typedef struct fsvg_trace_thread {
    uint32_t pid, tid; /* in `ids` */
    bool is_async;
    fsvg_str name;
    FSVG_VEC(fsvg_trace_span) spans;
    FSVG_VEC(fsvg_trace_edge) edges;
    fsvg_v8_profile sampled;             /* its samples of `stack_frames` */
    FSVG_VEC(fsvg_trace_weight) weights; /* by sample */
    int64_t last_sampled_at;
} fsvg_trace_thread;

/* A piece of a V8 profile. */
typedef struct fsvg_trace_chunk {
    uint64_t profile; /* the process and the event's id */
    uint32_t thread;
    bool is_start; /* only this one comes from the thread that was sampled */
    int64_t time;
    fsvg_v8_profile v8;
} fsvg_trace_chunk;

typedef struct fsvg_trace {
    fsvg_reader *reader;
    fsvg_sites sites;
    fsvg_intern ids;         /* of processes, threads, profiles and stack frames, as written */
    fsvg_strs process_names; /* by id; may be shorter */
    FSVG_VEC(fsvg_trace_thread) threads;
    fsvg_map thread_by_ids, async_by_ids, process_by_labels;
    FSVG_VEC(fsvg_trace_chunk) chunks;
    fsvg_v8_profile stack_frames; /* the tree that Hermes's samples point into */
    bool has_samples, has_weights;
} fsvg_trace;

/* Samples and spans describe the same time, so spans are drawn only in their absence, or on
 * request. */
bool fsvg_trace_wants_spans(const fsvg_trace *trace);

fsvg_status fsvg_trace_parse(fsvg_trace *trace);
fsvg_status fsvg_trace_label(fsvg_trace *trace, const fsvg_trace_thread *thread, uint32_t *labels);
/* Nests each thread's spans and records their self time. */
fsvg_status fsvg_trace_record_spans(fsvg_trace *trace);

#endif
