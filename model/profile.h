/* A profile: weighted, labelled stacks under one or more metrics, and optionally their order.
 * Ids count up in order of first sight. A profile owns all its memory and may be moved by
 * assignment. */
#ifndef FSVG_MODEL_PROFILE_H
#define FSVG_MODEL_PROFILE_H

#include "base/decimal.h"
#include "model/frames.h"
#include "model/lines.h"
#include "model/meaning.h"
#include "model/unit.h"

#define FSVG_NO_TIME INT64_MIN
#define FSVG_NO_LABELS 0u
#define FSVG_METRIC_SAMPLES "samples"
#define FSVG_LABEL_THREAD "thread"
#define FSVG_LABEL_PROCESS "process"
#define FSVG_LABEL_TID "tid"

/* A comparison is one profile whose samples lie on two sides, so every filter serves both. */
typedef enum fsvg_side {
    FSVG_AFTER, /* and every sample of a profile that compares nothing */
    FSVG_BEFORE,
} fsvg_side;

/* What tells samples apart; equal ones add up. */
typedef struct fsvg_sample {
    uint32_t stack;
    uint32_t labels; /* a label set */
    fsvg_side side;
    uint32_t lines; /* a path of model/lines.h */
} fsvg_sample;

typedef struct fsvg_label {
    uint32_t key, value; /* string ids */
} fsvg_label;

typedef struct fsvg_labels {
    const fsvg_label *items; /* sorted by the text of their keys, each key once */
    size_t len;
} fsvg_labels;

typedef struct fsvg_metric {
    const char *name, *unit;
    fsvg_meaning meaning;
    bool is_gauge;    /* a level, such as live heap: averaged over time, not summed */
    int scale;        /* weights below are in 10^-scale of the unit; adding may change it */
    bool was_rounded; /* decimals were given up to make room for the total */
    int64_t sum;      /* of both sides, so no partial sum can overflow */
    /* Never negative. Either may be shorter than what it describes: the rest is 0. */
    fsvg_int64s by_sample, by_event;
} fsvg_metric;

typedef enum fsvg_timing {
    FSVG_TIMING_NONE,     /* the format has no order, or it was not kept */
    FSVG_TIMING_ORDER,    /* events are in order and have no time */
    FSVG_TIMING_INSTANTS, /* each event is a sample taken at its time */
    FSVG_TIMING_SPANS,    /* each event starts at its time and lasts its weight in a time metric */
} fsvg_timing;

/* One addition to the profile, in the order of adding, which need not be the order of time. */
typedef struct fsvg_event {
    uint32_t sample;
    int64_t time; /* nanoseconds on the profiler's clock, or FSVG_NO_TIME */
} fsvg_event;

/* What views must know of the format that a profile came in. */
typedef struct fsvg_traits {
    /* Its lines may have been sorted, and two counts are drawn as flamegraph.pl draws them. */
    bool is_folded;
    bool has_paths; /* its frames are the parts of paths */
} fsvg_traits;

/* What pprof needs again to take a rewritten profile for its original. Reports do not keep it. */
typedef struct fsvg_pprof_facts {
    bool is_known;
    fsvg_str period_type, period_unit;
    int64_t period;
    fsvg_intern numeric_keys; /* of labels */
} fsvg_pprof_facts;

typedef struct fsvg_profile {
    fsvg_arena arena;
    fsvg_frames frames;
    fsvg_stacks stacks; /* some may have no weight at or below them */
    fsvg_lines lines;
    FSVG_VEC(fsvg_sample) samples;
    FSVG_VEC(fsvg_metric) metrics;
    uint32_t metric; /* the one to show */
    bool is_diff;

    fsvg_timing timing; /* set it before adding: events are kept unless it is NONE */
    FSVG_VEC(fsvg_event) events;
    int64_t skipped_time; /* nanoseconds from the first event read to the first that was selected */

    const char *format; /* static: the name of the reader, or NULL; only to be shown */
    fsvg_traits traits;
    fsvg_pprof_facts pprof;
    fsvg_strs sources;   /* the names of the inputs */
    fsvg_strs notes;     /* sentences that every view shows: what is estimated, filtered or lost */
    int64_t recorded_at; /* Unix nanoseconds, or FSVG_NO_TIME */
    int64_t duration;    /* nanoseconds of wall time; 0 when unknown */
    int64_t truncated_samples; /* stacks that the profiler says it cut short */
    bool is_partial;           /* the input was cut off, or much of it could not be read */

    /* The names of the first metrics, by id, where there are many. Zero it on moving any. */
    fsvg_intern metric_index;
    fsvg_intern label_sets; /* each text is an array of fsvg_label */
    struct {
        /* Samples with a higher stack than any before them on their side. In a large profile that
         * is nearly all, and most never come again, so they enter the map only if they do. */
        fsvg_ids rising[2];
        fsvg_map by_key;
        /* A sample with lines is too long for one key: all of it but the stack is numbered first.
         */
        fsvg_map contexts, by_context;
    } sample_ids;
} fsvg_profile;

/* Free it even if this fails. Freeing a zeroed profile is harmless. */
fsvg_status fsvg_profile_init(fsvg_profile *profile);
void fsvg_profile_release(fsvg_profile *profile);

static inline fsvg_status fsvg_profile_frame(fsvg_profile *profile, const fsvg_frame_text *text,
                                             uint32_t *frame)
{
    return fsvg_frames_add(&profile->arena, &profile->frames, text, frame);
}

/* Replaces `*stack` with that stack plus `frame`. Start from FSVG_ROOT. */
static inline fsvg_status fsvg_profile_push(fsvg_profile *profile, uint32_t frame, uint32_t *stack)
{
    return fsvg_stacks_push(&profile->arena, &profile->stacks, frame, stack);
}

/* The same for a sample's `lines` and a location. Start from FSVG_NO_LINES. */
static inline fsvg_status fsvg_profile_push_line(fsvg_profile *profile, uint32_t location,
                                                 uint32_t *lines)
{
    return fsvg_stacks_push(&profile->arena, &profile->lines.paths, location, lines);
}

/* Replaces `*labels` with that set plus key=value. Start from FSVG_NO_LABELS. */
fsvg_status fsvg_profile_label(fsvg_profile *profile, fsvg_str key, fsvg_str value,
                               uint32_t *labels);
fsvg_labels fsvg_profile_labels(const fsvg_profile *profile, uint32_t labels);
/* The string id of the value of `key`, or FSVG_NONE. */
uint32_t fsvg_profile_label_value(const fsvg_profile *profile, uint32_t labels, fsvg_str key);

/* Finds the metric with this name, or adds it. */
fsvg_status fsvg_profile_metric(fsvg_profile *profile, fsvg_str name, fsvg_str unit,
                                uint32_t *metric);
/* Sets its meaning, and whether it is a gauge. */
void fsvg_profile_define(fsvg_profile *profile, uint32_t metric, fsvg_meaning meaning);
/* For samples of uneven weight, once all are recorded: the period is their mean. */
void fsvg_metric_count_samples(fsvg_metric *metric, double samples);
/* Of both sides, in the metric's unit. */
double fsvg_metric_total(const fsvg_metric *metric);
/* FSVG_NONE when there is none by that name. */
uint32_t fsvg_profile_find_metric(const fsvg_profile *profile, fsvg_str name);
/* Sets `profile->metric`. An unknown name is an error that lists the known ones. */
fsvg_status fsvg_profile_choose_metric(fsvg_profile *profile, const char *name, fsvg_error *err);

typedef struct fsvg_weight {
    uint32_t metric;
    fsvg_decimal amount;
} fsvg_weight;

/* Adds one observation. A negative amount goes, without its sign, to the other side. */
fsvg_status fsvg_profile_record(fsvg_profile *profile, fsvg_sample sample, int64_t time,
                                const fsvg_weight *weights, size_t count);

/* Drops the events. */
void fsvg_profile_forget_order(fsvg_profile *profile);

/* Adds a note, unless it is there already. */
fsvg_status fsvg_profile_note(fsvg_profile *profile, const char *format, ...) FSVG_PRINTF(2, 3);

static inline int64_t fsvg_sample_weight(const fsvg_metric *metric, size_t sample)
{
    return sample < metric->by_sample.len ? metric->by_sample.items[sample] : 0;
}

static inline int64_t fsvg_event_weight(const fsvg_metric *metric, size_t event)
{
    return event < metric->by_event.len ? metric->by_event.items[event] : 0;
}

static inline const fsvg_metric *fsvg_shown_metric(const fsvg_profile *profile)
{
    return &profile->metrics.items[profile->metric];
}

#endif
