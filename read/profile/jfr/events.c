#include "read/profile/jfr/events.h"

#include <inttypes.h>
#include <stdio.h>

#define COUNT FSVG_UNIT_SAMPLES
#define BYTES FSVG_UNIT_BYTES
#define TIME FSVG_UNIT_NANOSECONDS

#define SAMPLED(resource) FSVG_RESOURCE_##resource, FSVG_METHOD_SAMPLED
/* The recorder keeps only those that last longer than a threshold. */
#define WAITED FSVG_RESOURCE_BLOCKED, FSVG_METHOD_UNKNOWN

/* One thread can have several samplers at once, all of which write jdk.ExecutionSample. */
enum {
    ASYNC_CPU,
    ASYNC_STATES, /* its wall-clock samples, and in old versions its CPU samples */
    JDK_SAMPLER,
};

/* The first kind that a recording holds gives the default metric. TLAB events stay apart from
 * allocation samples, since a recording with both describes the same bytes twice. */
static const fsvg_jfr_kind kinds[] = {
    [ASYNC_CPU] = {"", FSVG_METRIC_SAMPLES, COUNT, NULL, NULL, NULL, SAMPLED(CPU)},
    [ASYNC_STATES] = {"", "async_samples", COUNT, NULL, NULL, NULL, SAMPLED(CPU)},
    [JDK_SAMPLER] = {"jdk.ExecutionSample", "jdk_samples", COUNT, NULL, NULL, NULL, SAMPLED(CPU)},
    {"datadog.ExecutionSample", "datadog_samples", COUNT, NULL, NULL, NULL, SAMPLED(CPU)},
    {"jdk.CPUTimeSample", "cpu", TIME, "samplingPeriod", NULL, "cpu_samples", SAMPLED(CPU)},
    {"profiler.WallClockSample", "wall", COUNT, "samples", NULL, NULL, SAMPLED(WALL)},
    {"datadog.MethodSample", "wall", COUNT, "weight", NULL, NULL, SAMPLED(WALL)},
    {"jdk.ObjectAllocationSample", "alloc", BYTES, "weight", "objectClass", "alloc_samples",
     SAMPLED(ALLOCATED)},
    {"jdk.ObjectAllocationInNewTLAB", "tlab", BYTES, "tlabSize", "objectClass", "tlab_samples",
     SAMPLED(ALLOCATED)},
    {"jdk.ObjectAllocationOutsideTLAB", "tlab", BYTES, "allocationSize", "objectClass",
     "tlab_samples", SAMPLED(ALLOCATED)},
    {"profiler.LiveObject", "live", BYTES, "allocationSize", "objectClass", "live_samples",
     SAMPLED(LIVE)},
    {"profiler.Malloc", "malloc", BYTES, "size", NULL, "malloc_samples", SAMPLED(ALLOCATED)},
    {"jdk.JavaMonitorEnter", "lock", TIME, "duration", "monitorClass", "lock_samples", WAITED},
    {"profiler.NativeLock", "lock", TIME, "duration", NULL, "lock_samples", WAITED},
    {"jdk.ThreadPark", "park", TIME, "duration", "parkedClass", "park_samples", WAITED},
    {"jdk.NativeMethodSample", "native", COUNT, NULL, NULL, NULL, SAMPLED(WALL)},
    {"jdk.JavaMonitorWait", "wait", TIME, "duration", "monitorClass", NULL, WAITED},
    {"jdk.SocketRead", "io", TIME, "duration", NULL, NULL, WAITED},
    {"jdk.SocketWrite", "io", TIME, "duration", NULL, NULL, WAITED},
    {"jdk.FileRead", "io", TIME, "duration", NULL, NULL, WAITED},
    {"jdk.FileWrite", "io", TIME, "duration", NULL, NULL, WAITED},
    {"jdk.JavaExceptionThrow", "exceptions", "exceptions", NULL, "thrownClass", NULL,
     FSVG_RESOURCE_UNKNOWN, FSVG_METHOD_UNKNOWN},
    {"jdk.GCPhasePause", "pause", TIME, "duration", NULL, "pause_count", FSVG_RESOURCE_PAUSE,
     FSVG_METHOD_EXACT},
    {.event = "jdk.GarbageCollection", .resource = FSVG_RESOURCE_PAUSE}, /* names its pauses */
};

_Static_assert(FSVG_COUNT(kinds) == FSVG_JFR_KINDS, "every kind has a tally");

const fsvg_jfr_kind *fsvg_jfr_find_kind(fsvg_str event)
{
    for (size_t i = JDK_SAMPLER; i < FSVG_COUNT(kinds); i++) {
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

fsvg_status fsvg_jfr_label_thread(fsvg_jfr_events *events, fsvg_str name, int64_t system_id,
                                  int64_t java_id, uint32_t *labels)
{
    fsvg_profile *profile = events->reader->profile;
    if (name.len)
        FSVG_TRY(fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_THREAD), name, labels));
    if (system_id <= 0 && java_id <= 0)
        return FSVG_OK;
    fsvg_short_text id;
    snprintf(id.text, sizeof id.text, "%s%" PRId64, system_id > 0 ? "" : "#",
             system_id > 0 ? system_id : java_id);
    return fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_TID), fsvg_str_of(id.text), labels);
}

static fsvg_status add_metrics(fsvg_reader *reader, const fsvg_jfr_kind *kind,
                               struct fsvg_jfr_tally *tally)
{
    bool is_sampled = kind->method == FSVG_METHOD_SAMPLED;
    fsvg_meaning meaning = {kind->resource, kind->method, is_sampled && !kind->count_metric};
    FSVG_TRY(fsvg_reader_metric(reader, kind->metric, kind->unit, meaning, &tally->metric));
    if (!kind->count_metric)
        return FSVG_OK;
    meaning.period = is_sampled;
    return fsvg_reader_metric(reader, kind->count_metric,
                              kind->resource == FSVG_RESOURCE_PAUSE ? "pauses" : COUNT, meaning,
                              &tally->count_metric);
}

static fsvg_status record(fsvg_jfr_events *events, const fsvg_jfr_kind *kind,
                          const fsvg_jfr_event *event)
{
    struct fsvg_jfr_tally *tally = &events->by_kind[kind - kinds];
    if (event->sample.stack == FSVG_ROOT) {
        tally->stackless++;
        return FSVG_OK;
    }
    if (tally->events++ == 0)
        FSVG_TRY(add_metrics(events->reader, kind, tally));
    tally->truncated += event->is_truncated;
    /* A clock that stepped back gives a negative span, which would turn the profile into a diff. */
    fsvg_weight weights[] = {{tally->metric, {FSVG_MAX(event->weight, 0), 0}},
                             {tally->count_metric, {1, 0}}};
    return fsvg_profile_record(events->reader->profile, event->sample, event->time, weights,
                               kind->count_metric ? 2 : 1);
}

static fsvg_status record_execution(fsvg_jfr_events *events, const fsvg_jfr_event *event)
{
    fsvg_profile *profile = events->reader->profile;
    uint32_t state = fsvg_profile_label_value(profile, event->sample.labels, FSVG_STR("state"));
    size_t sampler = events->is_async_profiler ? ASYNC_STATES : JDK_SAMPLER;
    if (state == FSVG_NONE)
        return record(events, &kinds[ASYNC_CPU], event);
    FSVG_TRY(record(events, &kinds[sampler], event));
    if (events->by_kind[sampler].events &&
        fsvg_str_is(fsvg_frames_string(&profile->frames, state), "SLEEPING"))
        profile->metrics.items[events->by_kind[sampler].metric].meaning.resource =
            FSVG_RESOURCE_WALL;
    return FSVG_OK;
}

static fsvg_status push_name(fsvg_profile *profile, fsvg_str name, uint32_t *stack)
{
    uint32_t frame;
    if (!name.len)
        return FSVG_OK;
    FSVG_TRY(fsvg_profile_frame(profile, &(fsvg_frame_text){.name = name}, &frame));
    return fsvg_profile_push(profile, frame, stack);
}

/* A pause has no stack trace. It stands under its collector and the cause of the collection, or
 * else under its own name. */
static fsvg_status hold_collection(fsvg_jfr_events *events, fsvg_jfr_event event)
{
    fsvg_reader *reader = events->reader;
    event.sample = (fsvg_sample){0};
    if (event.kind->metric) {
        FSVG_TRY(fsvg_arena_copy(&reader->scratch, event.name, &event.name));
        return FSVG_PUSH(&reader->scratch, events->pauses, event);
    }
    FSVG_TRY(push_name(reader->profile, event.name, &event.sample.stack));
    FSVG_TRY(push_name(reader->profile, event.cause, &event.sample.stack));
    return fsvg_map_set(&reader->scratch, &events->stack_by_collection, (uint64_t)event.collection,
                        event.sample.stack);
}

static fsvg_status record_pauses(fsvg_jfr_events *events)
{
    for (size_t i = 0; i < events->pauses.len; i++) {
        fsvg_jfr_event *pause = &events->pauses.items[i];
        uint32_t stack = fsvg_map_get(&events->stack_by_collection, (uint64_t)pause->collection);
        if (stack != FSVG_NONE)
            pause->sample.stack = stack;
        else
            FSVG_TRY(push_name(events->reader->profile, pause->name, &pause->sample.stack));
        FSVG_TRY(record(events, pause->kind, pause));
    }
    return FSVG_OK;
}

fsvg_status fsvg_jfr_record(fsvg_jfr_events *events, const fsvg_jfr_event *event)
{
    if (event->kind->resource == FSVG_RESOURCE_PAUSE)
        return hold_collection(events, *event);
    return event->kind == &kinds[JDK_SAMPLER] ? record_execution(events, event)
                                              : record(events, event->kind, event);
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

static void settle_metrics(const fsvg_jfr_events *events)
{
    fsvg_profile *profile = events->reader->profile;
    fsvg_metric *metrics = profile->metrics.items;
    for (size_t i = 0; i < FSVG_JFR_KINDS; i++) {
        const struct fsvg_jfr_tally *tally = &events->by_kind[i];
        if (!tally->events)
            continue;
        if (kinds[i].count_metric && kinds[i].method == FSVG_METHOD_SAMPLED)
            fsvg_metric_count_samples(&metrics[tally->metric],
                                      fsvg_metric_total(&metrics[tally->count_metric]));
        if (i <= JDK_SAMPLER && metrics[tally->metric].meaning.resource == FSVG_RESOURCE_WALL)
            rename_metric(profile, kinds[i].metric, "wall");
    }
}

fsvg_status fsvg_jfr_finish(fsvg_jfr_events *events)
{
    fsvg_reader *reader = events->reader;
    fsvg_profile *profile = reader->profile;
    FSVG_TRY(record_pauses(events));
    settle_metrics(events);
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
    const char *counts =
        kinds[first].count_metric ? kinds[first].count_metric : fsvg_shown_metric(profile)->name;
    const fsvg_metric *counting =
        &profile->metrics.items[fsvg_profile_find_metric(profile, fsvg_str_of(counts))];
    if (strcmp(counting->unit, COUNT) == 0 &&
        !fsvg_str_is(fsvg_str_of(reader->options->metric), counts))
        rename_metric(profile, counts, FSVG_METRIC_SAMPLES);
    rename_metric(profile, "tlab", "alloc");
    rename_metric(profile, "tlab_samples", "alloc_samples");
    return note_losses(events);
}
