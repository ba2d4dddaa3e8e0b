/* What the name of a perf event says. */
#ifndef FSVG_READ_PROFILE_PERF_EVENTS_H
#define FSVG_READ_PROFILE_PERF_EVENTS_H

#include "base/arena.h"
#include "model/meaning.h"

/* The metric that switch records give. */
#define FSVG_METRIC_OFF_CPU "off-cpu"

typedef struct fsvg_perf_event {
    /* The name without its PMU, so that `cpu/cycles/P`, `cpu_atom/cycles/P` and `cycles:P` are one.
     */
    fsvg_str metric;
    fsvg_str base; /* and without modifiers or terms, in its usual spelling: `cycles` */
    fsvg_str unit; /* what its periods count */
    fsvg_resource resource;
    bool is_switch; /* its samples are taken as a thread leaves the processor */
} fsvg_perf_event;

/* The texts are copies in `arena`. */
fsvg_status fsvg_perf_parse_event(fsvg_arena *arena, fsvg_str name, fsvg_perf_event *event);

#endif
