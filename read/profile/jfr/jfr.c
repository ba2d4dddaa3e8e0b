/* Java Flight Recorder files, from the JDK or async-profiler: a series of self-contained chunks. */
#include "read/formats.h"
#include "read/profile/java.h"
#include "read/profile/jfr/chunk.h"
#include "read/profile/jfr/events.h"

#include <inttypes.h>
#include <math.h>

#define MAX_CHUNK_SIZE UINT32_MAX

typedef struct jfr_reader {
    fsvg_reader *reader;
    fsvg_jfr_events events;
    fsvg_buffer name;
    fsvg_located_list leaf_first;
} jfr_reader;

/* Constants recur in many events, so what each became is remembered by its offset. */
typedef struct chunk_reader {
    jfr_reader *jfr;
    fsvg_jfr_chunk chunk;
    fsvg_map trace_ids, labels;
    fsvg_intern frame_keys;
    fsvg_located_list frames;
    FSVG_VEC(fsvg_sample) traces;
} chunk_reader;

static bool sniff_jfr(fsvg_str head)
{
    return fsvg_str_equal(fsvg_str_head(head, 4), FSVG_STR(FSVG_JFR_MAGIC));
}

static fsvg_status get_text(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner, const char *field,
                            fsvg_str *text)
{
    return fsvg_jfr_text(chunk, fsvg_jfr_get(chunk, owner, field), text);
}

static int64_t get_integer(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner, const char *field)
{
    return fsvg_jfr_integer(chunk, fsvg_jfr_get(chunk, owner, field));
}

static fsvg_status read_frame(chunk_reader *in, fsvg_jfr_value value, fsvg_located *frame)
{
    fsvg_jfr_chunk *chunk = &in->chunk;
    fsvg_jfr_value method = fsvg_jfr_get(chunk, value, "method");
    fsvg_jfr_value type = fsvg_jfr_get(chunk, value, "type");
    int32_t line = (int32_t)get_integer(chunk, value, "lineNumber");
    uint32_t key[] = {method.offset, type.offset, (uint32_t)line}, known;
    FSVG_TRY(fsvg_intern_add(&chunk->arena, &in->frame_keys,
                             (fsvg_str){(const char *)key, sizeof key}, &known));
    if (known < in->frames.len) {
        *frame = in->frames.items[known];
        return FSVG_OK;
    }
    fsvg_jfr_value owner = fsvg_jfr_get(chunk, method, "type");
    fsvg_jfr_value module = fsvg_jfr_get(chunk, fsvg_jfr_get(chunk, owner, "package"), "module");
    fsvg_java_frame java = {.line = line};
    FSVG_TRY(get_text(chunk, owner, "name", &java.owner));
    FSVG_TRY(get_text(chunk, method, "name", &java.method));
    FSVG_TRY(get_text(chunk, method, "descriptor", &java.descriptor));
    FSVG_TRY(get_text(chunk, module, "name", &java.module));
    FSVG_TRY(fsvg_jfr_text(chunk, type, &java.type));
    FSVG_TRY(fsvg_java_add_frame(in->jfr->reader, &java, &in->jfr->name, frame));
    return FSVG_PUSH(&chunk->arena, in->frames, *frame);
}

static fsvg_status read_stack(chunk_reader *in, fsvg_jfr_value trace, fsvg_sample *sample)
{
    uint32_t id = (uint32_t)in->traces.len;
    FSVG_TRY(fsvg_map_claim(&in->chunk.arena, &in->trace_ids, trace.offset, &id));
    if (id < in->traces.len) {
        *sample = in->traces.items[id];
        return FSVG_OK;
    }
    fsvg_reader *reader = in->jfr->reader;
    fsvg_located_list *frames = &in->jfr->leaf_first;
    fsvg_jfr_array array = fsvg_jfr_get_array(&in->chunk, trace, "frames");
    frames->len = 0;
    for (fsvg_jfr_value item; fsvg_jfr_next_item(&in->chunk, &array, &item);) {
        fsvg_located frame;
        FSVG_TRY(read_frame(in, item, &frame));
        FSVG_TRY(FSVG_PUSH(&reader->scratch, *frames, frame));
    }
    FSVG_TRY(fsvg_reader_enter_leaf_first(reader, frames->items, frames->len, sample));
    return FSVG_PUSH(&in->chunk.arena, in->traces, *sample);
}

static fsvg_status read_labels(chunk_reader *in, fsvg_jfr_value value, fsvg_jfr_event *event)
{
    fsvg_jfr_chunk *chunk = &in->chunk;
    const char *class_field = event->kind->class_field;
    fsvg_jfr_value thread = fsvg_jfr_get(chunk, value, "sampledThread");
    if (!thread.offset)
        thread = fsvg_jfr_get(chunk, value, "eventThread");
    fsvg_jfr_value subject = fsvg_jfr_get(chunk, value, class_field ? class_field : "state");
    uint64_t key = fsvg_pair(thread.offset, subject.offset);
    event->sample.labels = fsvg_map_get(&in->labels, key);
    if (event->sample.labels != FSVG_NONE)
        return FSVG_OK;

    fsvg_jfr_events *events = &in->jfr->events;
    fsvg_str text;
    event->sample.labels = FSVG_NO_LABELS;
    FSVG_TRY(get_text(chunk, thread, "javaName", &text));
    if (!text.len)
        FSVG_TRY(get_text(chunk, thread, "osName", &text));
    FSVG_TRY(fsvg_jfr_label_thread(events, text, get_integer(chunk, thread, "osThreadId"),
                                   get_integer(chunk, thread, "javaThreadId"),
                                   &event->sample.labels));
    FSVG_TRY(get_text(chunk, subject, "name", &text));
    FSVG_TRY(class_field ? fsvg_jfr_label_class(events, text, &event->sample.labels)
                         : fsvg_jfr_label_state(events, text, &event->sample.labels));
    return fsvg_map_set(&chunk->arena, &in->labels, key, event->sample.labels);
}

/* Clamped to 31 years, so that adding it to a chunk's start cannot overflow. */
static int64_t ticks_to_nanoseconds(const fsvg_jfr_header *header, int64_t ticks)
{
    double nanoseconds = (double)ticks * (1e9 / (double)header->ticks_per_second);
    return llround(fmax(-1e18, fmin(nanoseconds, 1e18)));
}

static fsvg_status read_event(chunk_reader *in, const fsvg_jfr_kind *kind, fsvg_jfr_value value)
{
    fsvg_jfr_chunk *chunk = &in->chunk;
    const fsvg_jfr_header *header = &chunk->header;
    fsvg_jfr_value trace = fsvg_jfr_get(chunk, value, "stackTrace");
    uint64_t ticks = (uint64_t)get_integer(chunk, value, "startTime") - header->start_ticks;
    fsvg_jfr_event event = {
        .kind = kind,
        .is_truncated = get_integer(chunk, trace, "truncated") != 0,
        .time = (int64_t)header->start_time + ticks_to_nanoseconds(header, (int64_t)ticks),
        .weight = 1,
    };
    if (kind->weight_field) {
        fsvg_jfr_value weight = fsvg_jfr_get(chunk, value, kind->weight_field);
        if (weight.offset)
            event.weight = fsvg_jfr_integer(chunk, weight);
        if (fsvg_jfr_weighs_time(kind))
            event.weight = ticks_to_nanoseconds(header, event.weight);
    }
    if (kind->resource == FSVG_RESOURCE_PAUSE) {
        event.collection = get_integer(chunk, value, "gcId");
        FSVG_TRY(get_text(chunk, value, "name", &event.name));
        FSVG_TRY(get_text(chunk, value, "cause", &event.cause));
    } else {
        FSVG_TRY(read_stack(in, trace, &event.sample));
        FSVG_TRY(read_labels(in, value, &event));
    }
    return chunk->fault ? FSVG_OK : fsvg_jfr_record(&in->jfr->events, &event);
}

static fsvg_status read_events(chunk_reader *in)
{
    fsvg_jfr_chunk *chunk = &in->chunk;
    FSVG_TRY(fsvg_jfr_index(chunk));
    struct {
        const fsvg_jfr_kind *kind;
    } * by_type;
    FSVG_TRY(FSVG_ALLOC(&chunk->arena, by_type, chunk->types.len));
    in->jfr->events.is_async_profiler = false;
    for (size_t i = 0; i < chunk->types.len; i++) {
        fsvg_str name = chunk->types.items[i].name;
        by_type[i].kind = fsvg_jfr_find_kind(name);
        in->jfr->events.is_async_profiler |= fsvg_str_starts(name, "profiler.");
    }

    fsvg_jfr_value event;
    for (size_t offset = FSVG_JFR_HEADER_SIZE; fsvg_jfr_next_event(chunk, &offset, &event);) {
        if (by_type[event.type].kind)
            FSVG_TRY(read_event(in, by_type[event.type].kind, event));
    }
    if (!chunk->fault)
        return FSVG_OK;
    fsvg_reader *reader = in->jfr->reader;
    fsvg_input_skip(reader->in, chunk->fault_offset);
    return fsvg_malformed(reader, "the recording is damaged: expected %s", chunk->fault);
}

static fsvg_status check_header(fsvg_reader *reader, const fsvg_jfr_header *header)
{
    if (header->major != 1 && header->major != 2)
        return fsvg_malformed(reader,
                              "Flight Recorder version %u.%u is not supported; 1 and 2 are, as "
                              "written by OpenJDK 8u262 and later",
                              header->major, header->minor);
    if (header->size > MAX_CHUNK_SIZE)
        return fsvg_fail_at(reader->err, reader->in, FSVG_ERR_LIMIT,
                            "a chunk of %" PRIu64 " bytes passes the limit of 4 GiB", header->size);
    if (header->size < FSVG_JFR_HEADER_SIZE || !header->ticks_per_second ||
        header->start_time > INT64_MAX / 2 || header->duration > INT64_MAX / 4)
        return fsvg_malformed(reader,
                              "the recording is damaged: expected a chunk's size and clock");
    return FSVG_OK;
}

static void extend_time_span(fsvg_profile *profile, const fsvg_jfr_header *header)
{
    int64_t start = (int64_t)header->start_time, end = start + (int64_t)header->duration;
    if (profile->recorded_at != FSVG_NO_TIME) {
        end = FSVG_MAX(end, profile->recorded_at + profile->duration);
        start = FSVG_MIN(start, profile->recorded_at);
    }
    profile->recorded_at = start;
    profile->duration = end - start;
}

/* Leaves `*is_whole` false for a chunk that is cut off, or that the JVM never finished. */
static fsvg_status read_chunk(jfr_reader *jfr, bool *is_whole)
{
    fsvg_reader *reader = jfr->reader;
    fsvg_str bytes = fsvg_input_peek(reader->in, FSVG_JFR_HEADER_SIZE);
    *is_whole = false;
    if (bytes.len >= 4 && !sniff_jfr(bytes))
        return fsvg_malformed(reader, "expected a Flight Recorder chunk, which starts with FLR");
    if (bytes.len < FSVG_JFR_HEADER_SIZE)
        return FSVG_OK;
    fsvg_jfr_header header = fsvg_jfr_read_header(bytes);
    if (header.major == 2 && !header.metadata_offset)
        return FSVG_OK;
    FSVG_TRY(check_header(reader, &header));
    /* Doubling, so that a damaged size claims no memory that the file does not fill. */
    for (size_t wanted = bytes.len; bytes.len >= wanted && bytes.len < header.size;) {
        wanted = (size_t)FSVG_MIN((uint64_t)bytes.len * 2, header.size);
        bytes = fsvg_input_peek(reader->in, wanted);
    }
    if (bytes.len < header.size)
        return FSVG_OK;

    chunk_reader in = {.jfr = jfr,
                       .chunk = {.bytes = fsvg_str_head(bytes, header.size), .header = header}};
    fsvg_status status = read_events(&in);
    fsvg_arena_free(&in.chunk.arena);
    FSVG_TRY(status);
    extend_time_span(reader->profile, &header);
    fsvg_input_skip(reader->in, header.size);
    *is_whole = true;
    return FSVG_OK;
}

static fsvg_status read_jfr(fsvg_reader *reader)
{
    jfr_reader jfr = {.reader = reader, .events = {.reader = reader}};
    fsvg_reader_timing(reader, FSVG_TIMING_INSTANTS);
    bool is_whole;
    do
        FSVG_TRY(read_chunk(&jfr, &is_whole));
    while (is_whole && fsvg_input_peek(reader->in, 1).len);
    FSVG_TRY(fsvg_input_status(reader->in, reader->err));

    if (!is_whole && (!reader->profile->samples.len || reader->options->strict))
        return fsvg_malformed(reader, "the chunk that starts here is cut off or unfinished; stop "
                                      "the recording, or save it with `jcmd PID JFR.dump`");
    if (!is_whole)
        FSVG_TRY(fsvg_reader_cut(reader,
                                 "The last chunk, from byte %" PRIu64
                                 ", is cut off or unfinished and was left out.",
                                 fsvg_input_offset(reader->in)));
    return fsvg_jfr_finish(&jfr.events);
}

const fsvg_format fsvg_format_jfr = {
    .name = "jfr",
    .summary = "Java Flight Recorder (.jfr), from the JDK or async-profiler",
    .sniff = sniff_jfr,
    .read = read_jfr,
};
