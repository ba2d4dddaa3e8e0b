/* Trace Event files: Chrome's and Hermes's with CPU samples, and anyone's with timed events. */
#include "base/sort.h"
#include "read/formats.h"
#include "read/profile/trace/trace.h"

#define APPEND_ALL(arena, to, from)                                                                \
    do {                                                                                           \
        for (size_t i_ = 0; i_ < (from).len; i_++)                                                 \
            FSVG_TRY(FSVG_PUSH(arena, to, (from).items[i_]));                                      \
        FSVG_RELEASE(arena, from);                                                                 \
    } while (0)

static fsvg_status join_chunk(fsvg_arena *arena, fsvg_v8_profile *whole, fsvg_v8_profile *chunk)
{
    for (size_t i = 0; i < chunk->nodes.len; i++)
        chunk->nodes.items[i].ticks.first += (uint32_t)whole->ticks.len;
    APPEND_ALL(arena, whole->ticks, chunk->ticks);
    /* A chunk whose samples have no lines leaves them out. */
    if (chunk->lines.len > 0) {
        FSVG_TRY(FSVG_EXTEND(arena, whole->lines, whole->samples.len));
        APPEND_ALL(arena, whole->lines, chunk->lines);
    }
    APPEND_ALL(arena, whole->nodes, chunk->nodes);
    APPEND_ALL(arena, whole->edges, chunk->edges);
    APPEND_ALL(arena, whole->samples, chunk->samples);
    APPEND_ALL(arena, whole->deltas, chunk->deltas);
    if (whole->lines.len > 0)
        FSVG_TRY(FSVG_EXTEND(arena, whole->lines, whole->samples.len));
    if (whole->start == 0)
        whole->start = chunk->start;
    whole->end = FSVG_MAX(whole->end, chunk->end);
    return FSVG_OK;
}

static int by_profile_and_time(const void *items, uint32_t a, uint32_t b)
{
    const fsvg_trace_chunk *chunks = items;
    if (chunks[a].profile != chunks[b].profile)
        return FSVG_COMPARE(chunks[a].profile, chunks[b].profile);
    if (chunks[a].is_start != chunks[b].is_start)
        return chunks[a].is_start ? -1 : 1;
    return FSVG_COMPARE(chunks[a].time, chunks[b].time);
}

static int by_start(const void *items, uint32_t a, uint32_t b)
{
    const fsvg_trace_chunk *chunks = items;
    return FSVG_COMPARE(chunks[a].v8.start, chunks[b].v8.start);
}

/* Joins the chunks of each profile into its first, and lists those in the order of their starts. */
static fsvg_status join_profiles(fsvg_trace *trace, fsvg_ids *profiles)
{
    fsvg_arena *arena = &trace->reader->scratch;
    fsvg_trace_chunk *chunks = trace->chunks.items;
    size_t count = trace->chunks.len;
    uint32_t *order;
    FSVG_TRY(FSVG_ALLOC(arena, order, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, count, by_profile_and_time, chunks));

    for (size_t i = 0; i < count;) {
        FSVG_TRY(FSVG_PUSH(arena, *profiles, order[i]));
        fsvg_trace_chunk *first = &chunks[order[i++]];
        for (; i < count && chunks[order[i]].profile == first->profile; i++)
            FSVG_TRY(join_chunk(arena, &first->v8, &chunks[order[i]].v8));
        if (first->v8.start == 0)
            first->v8.start = first->time;
    }
    return fsvg_sort_ids(profiles->items, profiles->len, by_start, chunks);
}

/* A page can sample itself while DevTools does, so a thread may have several profiles at once. */
static fsvg_status record_profiles(fsvg_trace *trace)
{
    fsvg_arena *arena = &trace->reader->scratch;
    fsvg_ids profiles = {0};
    fsvg_v8_thread *threads;
    FSVG_TRY(join_profiles(trace, &profiles));
    FSVG_TRY(FSVG_ALLOC(arena, threads, trace->threads.len));
    for (size_t i = 0; i < profiles.len; i++) {
        fsvg_trace_chunk *whole = &trace->chunks.items[profiles.items[i]];
        fsvg_v8_thread *thread = &threads[whole->thread];
        fsvg_v8_stacks stacks;
        FSVG_TRY(fsvg_v8_make_stacks(trace->reader, &trace->sites, &whole->v8, &stacks));
        if (whole->v8.samples.len > 0)
            FSVG_TRY(
                fsvg_trace_label(trace, &trace->threads.items[whole->thread], &thread->labels));
        FSVG_TRY(fsvg_v8_record_samples(&stacks, &whole->v8, thread));
        FSVG_RELEASE(arena, whole->v8.samples);
        FSVG_RELEASE(arena, whole->v8.deltas);
    }
    return FSVG_OK;
}

/* Each event that samples name, such as `cycles:HG`, is a metric. */
static fsvg_status record_weights(fsvg_trace *trace, fsvg_v8_stacks *stacks,
                                  fsvg_trace_thread *thread, uint32_t labels)
{
    fsvg_reader *reader = trace->reader;
    int64_t time = 0;
    FSVG_TRY(fsvg_v8_place_samples(stacks, &thread->sampled));
    for (size_t i = 0; i < thread->weights.len; i++) {
        fsvg_str event = trace->ids.texts.items[thread->weights.items[i].event];
        const char *name = event.len > 0 ? event.ptr : "weight";
        fsvg_weight weights[] = {{0, thread->weights.items[i].amount}, {0, {1, 0}}};
        FSVG_TRY(fsvg_reader_metric(reader, name, name, fsvg_sampled(FSVG_RESOURCE_UNKNOWN, 0),
                                    &weights[0].metric));
        FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_UNKNOWN, &weights[1].metric));
        fsvg_sample sample = stacks->places.items[thread->sampled.samples.items[i]];
        sample.labels = labels;
        time += thread->sampled.deltas.items[i];
        FSVG_TRY(fsvg_profile_record(reader->profile, sample, time, weights,
                                     weights[0].metric == weights[1].metric ? 1 : 2));
    }
    return FSVG_OK;
}

static fsvg_status record_stack_frames(fsvg_trace *trace)
{
    fsvg_v8_stacks stacks;
    FSVG_TRY(fsvg_v8_make_stacks(trace->reader, &trace->sites, &trace->stack_frames, &stacks));
    for (size_t i = 0; i < trace->threads.len; i++) {
        fsvg_trace_thread *thread = &trace->threads.items[i];
        fsvg_v8_thread sampled = {0};
        if (thread->sampled.samples.len == 0)
            continue;
        FSVG_TRY(fsvg_trace_label(trace, thread, &sampled.labels));
        FSVG_TRY(trace->has_weights ? record_weights(trace, &stacks, thread, sampled.labels)
                                    : fsvg_v8_record_samples(&stacks, &thread->sampled, &sampled));
    }
    return FSVG_OK;
}

static fsvg_status read_trace(fsvg_reader *reader)
{
    fsvg_trace trace = {.reader = reader};
    FSVG_TRY(fsvg_trace_parse(&trace));
    if (fsvg_trace_wants_spans(&trace))
        return fsvg_trace_record_spans(&trace);

    fsvg_reader_timing(reader, trace.has_weights ? FSVG_TIMING_INSTANTS : FSVG_TIMING_SPANS);
    FSVG_TRY(record_profiles(&trace));
    FSVG_TRY(record_stack_frames(&trace));
    /* A metric that is not known is answered with a list, which should have this one too. */
    const char *wanted = reader->options->metric;
    uint32_t unused;
    if (wanted && fsvg_profile_find_metric(reader->profile, fsvg_str_of(wanted)) == FSVG_NONE)
        return fsvg_reader_metric(reader, FSVG_METRIC_DURATION, FSVG_UNIT_MICROSECONDS,
                                  (fsvg_meaning){0}, &unused);
    return FSVG_OK;
}

/* DevTools puts its metadata first, and that may hold whole source maps. */
static bool sniff_trace(fsvg_str head)
{
    static const char *const signs[] = {
        "traceEvents",
        "0.ph",
        "0.args.data",
        "metadata.enhancedTraceVersion",
        "metadata.dataOrigin",
        "stackFrames",
        "displayTimeUnit",
        "samples.0.sf",
        "systemTraceEvents",
        "metadata.sourceMaps",
        "metadata.modifications",
    };
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs));
}

const fsvg_format fsvg_format_trace_event = {
    .name = "trace-event",
    .summary = "Trace Event JSON: Chrome DevTools, clang -ftime-trace, py-spy, Hermes",
    .sniff = sniff_trace,
    .read = read_trace,
};
