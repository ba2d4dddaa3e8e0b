/* Which Flight Recorder events become which metrics, for the binary and the JSON reader alike. */
#ifndef FSVG_READ_PROFILE_JFR_EVENTS_H
#define FSVG_READ_PROFILE_JFR_EVENTS_H

#include "read/reader.h"

typedef struct fsvg_jfr_kind {
    const char *event;
    const char *metric, *unit;
    const char *weight_field; /* NULL: each event weighs 1. For a time, it holds a time span */
    const char *class_field;  /* what the `class` label comes from, or NULL */
    const char *count_metric; /* counts the events, where `metric` does not; or NULL */
    fsvg_resource resource;
    fsvg_method method;
} fsvg_jfr_kind;

/* NULL for an event that is not drawn. */
const fsvg_jfr_kind *fsvg_jfr_find_kind(fsvg_str event);
bool fsvg_jfr_weighs_time(const fsvg_jfr_kind *kind);

typedef struct fsvg_jfr_event {
    const fsvg_jfr_kind *kind;
    fsvg_sample sample;
    bool is_truncated;
    int64_t time, weight;
    /* Of a collection or its pause. Its texts need to last only until it is recorded. */
    int64_t collection;
    fsvg_str name, cause;
} fsvg_jfr_event;

enum {
    FSVG_JFR_KINDS = 24
};

/* Set `reader`; leave the rest zero. */
typedef struct fsvg_jfr_events {
    fsvg_reader *reader;
    bool is_async_profiler; /* it wrote the events that come next */
    struct fsvg_jfr_tally {
        int64_t events, truncated, stackless;
        uint32_t metric, count_metric;
    } by_kind[FSVG_JFR_KINDS];
    fsvg_buffer class_name;
    FSVG_VEC(fsvg_jfr_event) pauses; /* they come before the collection that says their cause */
    fsvg_map stack_by_collection;
} fsvg_jfr_events;

/* Each adds to a label set, unless its text says nothing. `name` is as in "[Ljava/lang/Byte;". */
fsvg_status fsvg_jfr_label_class(fsvg_jfr_events *events, fsvg_str name, uint32_t *labels);
fsvg_status fsvg_jfr_label_state(fsvg_jfr_events *events, fsvg_str state, uint32_t *labels);
/* A virtual thread has only Java's id, and a native thread only the system's. */
fsvg_status fsvg_jfr_label_thread(fsvg_jfr_events *events, fsvg_str name, int64_t system_id,
                                  int64_t java_id, uint32_t *labels);

/* An event with no stack trace is only counted, for a note. */
fsvg_status fsvg_jfr_record(fsvg_jfr_events *events, const fsvg_jfr_event *event);
/* Chooses the default metric. A recording with no event to draw is an error. */
fsvg_status fsvg_jfr_finish(fsvg_jfr_events *events);

#endif
