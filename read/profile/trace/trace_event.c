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
    APPEND_ALL(arena, whole->nodes, chunk->nodes);
    APPEND_ALL(arena, whole->edges, chunk->edges);
    APPEND_ALL(arena, whole->samples, chunk->samples);
    APPEND_ALL(arena, whole->deltas, chunk->deltas);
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

static fsvg_status record_samples(fsvg_trace *trace, const fsvg_trace_thread *thread,
                                  const fsvg_v8_stacks *stacks, fsvg_v8_profile *v8)
{
    if (v8->samples.len == 0)
        return FSVG_OK;
    uint32_t labels;
    FSVG_TRY(fsvg_trace_label(trace, thread, &labels));
    FSVG_TRY(fsvg_v8_record_samples(trace->reader, stacks, v8, labels));
    FSVG_RELEASE(&trace->reader->scratch, v8->samples);
    FSVG_RELEASE(&trace->reader->scratch, v8->deltas);
    return FSVG_OK;
}

static fsvg_status record_chunks(fsvg_trace *trace)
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
        fsvg_trace_chunk *first = &chunks[order[i++]];
        for (; i < count && chunks[order[i]].profile == first->profile; i++)
            FSVG_TRY(join_chunk(arena, &first->v8, &chunks[order[i]].v8));
        if (first->v8.start == 0)
            first->v8.start = first->time;
        fsvg_v8_stacks stacks;
        FSVG_TRY(fsvg_v8_make_stacks(trace->reader, &trace->sites, &first->v8, &stacks));
        FSVG_TRY(record_samples(trace, &trace->threads.items[first->thread], &stacks, &first->v8));
    }
    return FSVG_OK;
}

static fsvg_status read_trace(fsvg_reader *reader)
{
    fsvg_trace trace = {.reader = reader};
    FSVG_TRY(fsvg_trace_parse(&trace));
    if (fsvg_trace_wants_spans(&trace))
        return fsvg_trace_record_spans(&trace);

    fsvg_reader_timing(reader, FSVG_TIMING_INSTANTS);
    FSVG_TRY(record_chunks(&trace));
    fsvg_v8_stacks stacks;
    FSVG_TRY(fsvg_v8_make_stacks(reader, &trace.sites, &trace.stack_frames, &stacks));
    for (size_t i = 0; i < trace.threads.len; i++) {
        fsvg_trace_thread *thread = &trace.threads.items[i];
        FSVG_TRY(record_samples(&trace, thread, &stacks, &thread->sampled));
    }
    /* A metric that is not known is answered with a list, which should have this one too. */
    const char *wanted = reader->options->metric;
    uint32_t unused;
    if (wanted && fsvg_profile_find_metric(reader->profile, fsvg_str_of(wanted)) == FSVG_NONE)
        return fsvg_reader_metric(reader, FSVG_METRIC_DURATION, FSVG_UNIT_MICROSECONDS, &unused);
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
