#include "read/profile/jfr/events.h"

#include <inttypes.h>

#define COUNT FSVG_UNIT_SAMPLES
#define BYTES FSVG_UNIT_BYTES
#define TIME FSVG_UNIT_NANOSECONDS

/* The first kind that a recording holds gives the default metric. TLAB events stay apart from
 * allocation samples, since a recording with both describes the same bytes twice. */
static const fsvg_jfr_kind kinds[] = {
    {.event = "jdk.ExecutionSample", .metric = FSVG_METRIC_SAMPLES, .unit = COUNT},
    {.event = "datadog.ExecutionSample", .metric = FSVG_METRIC_SAMPLES, .unit = COUNT},
    {"jdk.CPUTimeSample", "cpu", TIME, "samplingPeriod", NULL, "cpu_samples"},
    {"profiler.WallClockSample", "wall", COUNT, "samples", NULL, NULL},
    {"datadog.MethodSample", "wall", COUNT, "weight", NULL, NULL},
    {"jdk.ObjectAllocationSample", "alloc", BYTES, "weight", "objectClass", "alloc_samples"},
    {"jdk.ObjectAllocationInNewTLAB", "tlab", BYTES, "tlabSize", "objectClass", "tlab_samples"},
    {"jdk.ObjectAllocationOutsideTLAB", "tlab", BYTES, "allocationSize", "objectClass",
     "tlab_samples"},
    {"profiler.LiveObject", "live", BYTES, "allocationSize", "objectClass", "live_samples"},
    {"profiler.Malloc", "malloc", BYTES, "size", NULL, "malloc_samples"},
    {"jdk.JavaMonitorEnter", "lock", TIME, "duration", "monitorClass", "lock_samples"},
    {"profiler.NativeLock", "lock", TIME, "duration", NULL, "lock_samples"},
    {"jdk.ThreadPark", "park", TIME, "duration", "parkedClass", "park_samples"},
    {.event = "jdk.NativeMethodSample", .metric = "native", .unit = COUNT},
    {"jdk.JavaMonitorWait", "wait", TIME, "duration", "monitorClass", NULL},
    {"jdk.SocketRead", "io", TIME, "duration", NULL, NULL},
    {"jdk.SocketWrite", "io", TIME, "duration", NULL, NULL},
    {"jdk.FileRead", "io", TIME, "duration", NULL, NULL},
    {"jdk.FileWrite", "io", TIME, "duration", NULL, NULL},
    {"jdk.JavaExceptionThrow", "exceptions", "exceptions", NULL, "thrownClass", NULL},
};

_Static_assert(FSVG_COUNT(kinds) == FSVG_JFR_KINDS, "every kind has a tally");

const fsvg_jfr_kind *fsvg_jfr_find_kind(fsvg_str event)
{
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++) {
        if (fsvg_str_is(event, kinds[i].event))
            return &kinds[i];
    }
    return NULL;
}

bool fsvg_jfr_weighs_time(const fsvg_jfr_kind *kind)
{
    return strcmp(kind->unit, TIME) == 0;
}

static fsvg_str element_type_name(fsvg_str descriptor)
{
    static const char *const primitives[][2] = {
        {"B", "byte"}, {"C", "char"}, {"D", "double"}, {"F", "float"},
        {"I", "int"},  {"J", "long"}, {"S", "short"},  {"Z", "boolean"},
    };
    for (size_t i = 0; i < FSVG_COUNT(primitives); i++) {
        if (fsvg_str_is(descriptor, primitives[i][0]))
            return fsvg_str_of(primitives[i][1]);
    }
    if (fsvg_str_drop_suffix(&descriptor, ";"))
        fsvg_str_drop_prefix(&descriptor, "L");
    return descriptor;
}

fsvg_status fsvg_jfr_label_class(fsvg_jfr_events *events, fsvg_str name, uint32_t *labels)
{
    if (!name.len)
        return FSVG_OK;
    fsvg_arena *arena = &events->reader->scratch;
    fsvg_buffer *text = &events->class_name;
    size_t dimensions = 0;
    while (fsvg_str_drop_prefix(&name, "["))
        dimensions++;
    if (dimensions)
        name = element_type_name(name);
    text->len = 0;
    for (size_t i = 0; i < name.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, *text, (char)(name.ptr[i] == '/' ? '.' : name.ptr[i])));
    for (size_t i = 0; i < dimensions; i++)
        FSVG_TRY(fsvg_buffer_append(arena, text, FSVG_STR("[]")));
    return fsvg_profile_label(events->reader->profile, FSVG_STR("class"), fsvg_buffer_text(text),
                              labels);
}

fsvg_status fsvg_jfr_label_state(fsvg_jfr_events *events, fsvg_str state, uint32_t *labels)
{
    fsvg_str_drop_prefix(&state, "STATE_");
    if (!state.len || fsvg_str_is(state, "DEFAULT"))
        return FSVG_OK;
    return fsvg_profile_label(events->reader->profile, FSVG_STR("state"), state, labels);
}

fsvg_status fsvg_jfr_label_thread(fsvg_jfr_events *events, fsvg_str name, uint32_t *labels)
{
    if (!name.len)
        return FSVG_OK;
    return fsvg_profile_label(events->reader->profile, FSVG_STR(FSVG_LABEL_THREAD), name, labels);
}

static fsvg_status add_metrics(fsvg_profile *profile, const fsvg_jfr_kind *kind,
                               struct fsvg_jfr_tally *tally)
{
    FSVG_TRY(fsvg_profile_metric(profile, fsvg_str_of(kind->metric), fsvg_str_of(kind->unit),
                                 &tally->metric));
    profile->metrics.items[tally->metric].is_gauge = strcmp(kind->metric, "live") == 0;
    if (!kind->count_metric)
        return FSVG_OK;
    return fsvg_profile_metric(profile, fsvg_str_of(kind->count_metric), FSVG_STR(COUNT),
                               &tally->count_metric);
}

fsvg_status fsvg_jfr_record(fsvg_jfr_events *events, const fsvg_jfr_event *event)
{
    fsvg_profile *profile = events->reader->profile;
    struct fsvg_jfr_tally *tally = &events->by_kind[event->kind - kinds];
    if (event->stack == FSVG_ROOT) {
        tally->stackless++;
        return FSVG_OK;
    }
    if (tally->events++ == 0)
        FSVG_TRY(add_metrics(profile, event->kind, tally));
    tally->truncated += event->is_truncated;
    /* A clock that stepped back gives a negative span, which would turn the profile into a diff. */
    fsvg_weight weights[] = {{tally->metric, {FSVG_MAX(event->weight, 0), 0}},
                             {tally->count_metric, {1, 0}}};
    return fsvg_profile_record(profile,
                               (fsvg_sample){.stack = event->stack, .labels = event->labels},
                               event->time, weights, event->kind->count_metric ? 2 : 1);
}

/* Gives a metric the name that people ask for, if no other has it. */
static void rename_metric(fsvg_profile *profile, const char *name, const char *wanted)
{
    uint32_t metric = fsvg_profile_find_metric(profile, fsvg_str_of(name));
    if (metric != FSVG_NONE &&
        fsvg_profile_find_metric(profile, fsvg_str_of(wanted)) == FSVG_NONE) {
        profile->metrics.items[metric].name = wanted;
        profile->metric_index = (fsvg_intern){0};
    }
}

static fsvg_status note_losses(const fsvg_jfr_events *events)
{
    fsvg_profile *profile = events->reader->profile;
    const char *asked = events->reader->options->metric;
    uint32_t shown =
        asked ? fsvg_profile_find_metric(profile, fsvg_str_of(asked)) : profile->metric;
    int64_t stackless = 0;
    for (size_t i = 0; i < FSVG_JFR_KINDS; i++) {
        const struct fsvg_jfr_tally *tally = &events->by_kind[i];
        if (tally->events &&
            (tally->metric == shown || (kinds[i].count_metric && tally->count_metric == shown))) {
            profile->truncated_samples += tally->truncated;
            stackless += tally->stackless;
        }
    }
    if (!stackless)
        return FSVG_OK;
    return fsvg_reader_caveat(events->reader, "Left out %" PRId64 " event%s with no stack trace.",
                              stackless, stackless == 1 ? "" : "s");
}

fsvg_status fsvg_jfr_finish(fsvg_jfr_events *events)
{
    fsvg_reader *reader = events->reader;
    fsvg_profile *profile = reader->profile;
    size_t first = 0;
    while (first < FSVG_JFR_KINDS && !events->by_kind[first].events)
        first++;
    if (first == FSVG_JFR_KINDS)
        return fsvg_fail(
            reader->err, FSVG_ERR_SYNTAX,
            "%s: the recording has no CPU, allocation, lock or I/O events with stacks; record "
            "for longer, with settings=profile",
            fsvg_input_name(reader->in));
    profile->metric = events->by_kind[first].metric;
    if (kinds[first].count_metric)
        rename_metric(profile, kinds[first].count_metric, FSVG_METRIC_SAMPLES);
    else if (strcmp(kinds[first].unit, COUNT) == 0 &&
             !fsvg_str_is(fsvg_str_of(reader->options->metric), kinds[first].metric))
        rename_metric(profile, kinds[first].metric, FSVG_METRIC_SAMPLES);
    rename_metric(profile, "tlab", "alloc");
    rename_metric(profile, "tlab_samples", "alloc_samples");
    return note_losses(events);
}
