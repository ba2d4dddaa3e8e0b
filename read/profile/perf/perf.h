/* The parts of the `perf script` reader: the syntax of its lines, and the frames they name. */
#ifndef FSVG_READ_PROFILE_PERF_PERF_H
#define FSVG_READ_PROFILE_PERF_PERF_H

#include "read/reader.h"

/* `comm pid/tid [cpu] time: period event: ...`, of which -F may have left out any field. */
typedef struct fsvg_perf_header {
    fsvg_str comm, pid, tid, event;
    fsvg_str thread; /* all of the line up to the end of the tid */
    fsvg_str frame;  /* the sampled place, where the recording has no call graphs */
    int64_t time;    /* nanoseconds, or FSVG_NO_TIME */
    int64_t period;  /* negative when absent */
} fsvg_perf_header;

/* False unless the line has a timestamp, which no other kind of line has. */
bool fsvg_perf_parse_timed_header(fsvg_str line, fsvg_perf_header *header);
/* Any text can be a header without one: the caller judges by the fields found. */
fsvg_perf_header fsvg_perf_parse_untimed_header(fsvg_str line);

/* Whether the line is indented and starts with an address. */
bool fsvg_perf_is_frame(fsvg_str line);

/* Appends the frames of `address symbol+offset (module)`, innermost first. There are several where
 * a JIT's map spells out inlining. `arena` is for passing text. */
fsvg_status fsvg_perf_add_frames(fsvg_reader *reader, fsvg_arena *arena, fsvg_str line,
                                 bool is_java, fsvg_ids *frames);
/* Replaces `*frame` with that frame at the `file:line` that `-F +srcline` printed under it. */
fsvg_status fsvg_perf_place_frame(fsvg_reader *reader, fsvg_arena *arena, fsvg_str source,
                                  uint32_t *frame);

/* The metric that an event adds to: its name, but without the kind of core on a hybrid CPU. */
fsvg_status fsvg_perf_metric_name(fsvg_arena *arena, fsvg_str event, fsvg_str *name);
/* What the periods of that metric count. */
fsvg_str fsvg_perf_metric_unit(fsvg_str name);

/* What holds for the whole input. */
typedef struct fsvg_perf_recording {
    bool has_headers, has_times, has_events; /* as its first sample does */
    fsvg_str counted_metric;                 /* the event that `samples` counts */

    int64_t first_time, last_time;
    bool ends_mid_line;
} fsvg_perf_recording;

fsvg_status fsvg_perf_read_lines(fsvg_reader *reader, fsvg_perf_recording *recording);

/* Turns headers and their frames into the profile's samples. Zero all but the first two fields. */
typedef struct fsvg_perf_samples {
    fsvg_reader *reader;
    fsvg_perf_recording *recording;
    fsvg_intern thread_texts, event_texts;
    FSVG_VEC(struct fsvg_perf_thread) threads;
    FSVG_VEC(struct fsvg_perf_event) events;

    /* The sample under way. */
    uint32_t thread, event;
    int64_t time, period;
    fsvg_ids frames; /* innermost first */

    /* Ended samples, whose stacks are found faster together. */
    FSVG_VEC(struct fsvg_perf_ended) ended;
    FSVG_VEC(fsvg_path) paths;
    fsvg_ids path_frames;
} fsvg_perf_samples;

fsvg_status fsvg_perf_begin_sample(fsvg_perf_samples *samples, const fsvg_perf_header *header);
fsvg_status fsvg_perf_end_sample(fsvg_perf_samples *samples);
/* Adds the samples that have ended to the profile. */
fsvg_status fsvg_perf_record_ended(fsvg_perf_samples *samples);

#endif
