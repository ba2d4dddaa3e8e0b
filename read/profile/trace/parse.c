/* Reads the events of a Trace Event file. */
#include "read/profile/trace/trace.h"

#include <inttypes.h>

/* An id as it was last written, since neighbouring events mostly repeat it. */
typedef struct recent_id {
    fsvg_str text;
    uint32_t id;
} recent_id;

/* An event's members come in any order, so all are read before its kind is known. */
typedef struct event {
    char phase;
    bool has_time, has_duration, is_average, is_global;
    int64_t time, duration;
    uint32_t pid, tid, stack_frame, line;
    fsvg_decimal weight;
} event;

typedef struct parser {
    fsvg_trace *trace;
    fsvg_json json;
    event event;
    fsvg_buffer name, category, id, scope;
    fsvg_buffer given_name, detail, file; /* from its `args` */
    fsvg_v8_profile chunk;
    recent_id recent_pid, recent_tid;
} parser;

static fsvg_status read_id(parser *p, uint32_t *id)
{
    return fsvg_intern_add(p->json.arena, &p->trace->ids, fsvg_json_scalar(&p->json), id);
}

static fsvg_status read_repeated_id(parser *p, recent_id *recent, uint32_t *id)
{
    fsvg_str text = fsvg_json_scalar(&p->json);
    if (!fsvg_str_equal(text, recent->text)) {
        FSVG_TRY(fsvg_intern_add(p->json.arena, &p->trace->ids, text, &recent->id));
        recent->text = p->trace->ids.texts.items[recent->id];
    }
    *id = recent->id;
    return FSVG_OK;
}

static bool parse_microseconds(fsvg_str text, int64_t *time)
{
    fsvg_decimal value;
    return fsvg_parse_decimal(text, &value) &&
           fsvg_shift_digits(value.digits, 3 - value.scale, time) && fsvg_is_usable_time(*time);
}

/* False for null. Hermes writes its times as strings. */
static bool read_time(fsvg_json *json, int64_t *time)
{
    if (fsvg_json_null(json))
        return false;
    bool is_valid = fsvg_json_peek(json) == FSVG_JSON_STRING
                        ? parse_microseconds(fsvg_json_string(json), time)
                        : fsvg_is_usable_time(*time = fsvg_json_scaled(json, 3));
    if (!is_valid)
        fsvg_json_describe(json, "\"%.*s\" is not a time in microseconds", FSVG_EXCERPT(json->key));
    return is_valid;
}

/* Other events have `data` too, with members of any type. */
static fsvg_status read_data(parser *p)
{
    fsvg_json *json = &p->json;
    fsvg_reader *reader = p->trace->reader;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        fsvg_json_type type = fsvg_json_peek(json);
        if (type == FSVG_JSON_OBJECT && fsvg_json_key_is(json, "cpuProfile")) {
            for (fsvg_json_object(json); fsvg_json_next_key(json);)
                FSVG_TRY(fsvg_v8_read_member(reader, json, &p->trace->sites, &p->chunk));
        } else if (type == FSVG_JSON_ARRAY &&
                   (fsvg_json_key_is(json, "timeDeltas") || fsvg_json_key_is(json, "lines"))) {
            FSVG_TRY(fsvg_v8_read_member(reader, json, &p->trace->sites, &p->chunk));
        } else if (type == FSVG_JSON_NUMBER && fsvg_json_key_is(json, "startTime")) {
            parse_microseconds(fsvg_json_scalar(json), &p->chunk.start);
        } else if (type == FSVG_JSON_NUMBER && fsvg_json_key_is(json, "endTime")) {
            parse_microseconds(fsvg_json_scalar(json), &p->chunk.end);
        }
    }
    return FSVG_OK;
}

static fsvg_status read_args(parser *p)
{
    fsvg_json *json = &p->json;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        fsvg_json_type type = fsvg_json_peek(json);
        if (type == FSVG_JSON_OBJECT && fsvg_json_key_is(json, "data"))
            FSVG_TRY(read_data(p));
        else if (type == FSVG_JSON_NUMBER && fsvg_json_key_is(json, "line"))
            p->event.line = fsvg_json_line(json, 1);
        else if (fsvg_json_key_is(json, "avg ms"))
            p->event.is_average = true;
        else if (type != FSVG_JSON_STRING)
            continue;
        else if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_json_keep(json, &p->given_name));
        else if (fsvg_json_key_is(json, "detail"))
            FSVG_TRY(fsvg_json_keep(json, &p->detail));
        else if (fsvg_json_key_is(json, "filename") || fsvg_json_key_is(json, "url"))
            FSVG_TRY(fsvg_json_keep(json, &p->file));
    }
    return FSVG_OK;
}

/* `{"local": ID}` or `{"global": ID}`, which may begin in one process and end in another. */
static fsvg_status read_scoped_id(parser *p)
{
    for (fsvg_json_object(&p->json); fsvg_json_next_key(&p->json);) {
        p->event.is_global = fsvg_json_key_is(&p->json, "global");
        FSVG_TRY(fsvg_json_keep(&p->json, &p->id));
    }
    return FSVG_OK;
}

static fsvg_status read_event_member(parser *p)
{
    fsvg_json *json = &p->json;
    event *e = &p->event;
    if (fsvg_json_key_is(json, "name"))
        return fsvg_json_keep(json, &p->name);
    if (fsvg_json_key_is(json, "pid"))
        return read_repeated_id(p, &p->recent_pid, &e->pid);
    if (fsvg_json_key_is(json, "tid"))
        return read_repeated_id(p, &p->recent_tid, &e->tid);
    if (fsvg_json_key_is(json, "id") && fsvg_json_peek(json) < FSVG_JSON_ARRAY)
        return fsvg_json_keep(json, &p->id);
    if (fsvg_json_key_is(json, "id2") && fsvg_json_peek(json) == FSVG_JSON_OBJECT)
        return read_scoped_id(p);
    if (fsvg_json_key_is(json, "sf"))
        return read_id(p, &e->stack_frame);
    if (fsvg_json_key_is(json, "args") && fsvg_json_peek(json) == FSVG_JSON_OBJECT)
        return read_args(p);
    if (fsvg_json_key_is(json, "ph")) {
        fsvg_str phase = fsvg_json_string(json);
        e->phase = *(phase.len == 1 ? phase.ptr : "?");
    } else if (fsvg_json_key_is(json, "ts")) {
        e->has_time = read_time(json, &e->time);
    } else if (fsvg_json_key_is(json, "dur")) {
        e->has_duration = read_time(json, &e->duration);
    } else if (fsvg_json_key_is(json, "tdur") && !e->has_duration) {
        read_time(json, &e->duration); /* thread time will do if there is no other */
    } else if (fsvg_json_key_is(json, "cat") && fsvg_json_peek(json) == FSVG_JSON_STRING) {
        return fsvg_json_keep(json, &p->category);
    } else if (fsvg_json_key_is(json, "scope") && fsvg_json_peek(json) == FSVG_JSON_STRING) {
        return fsvg_json_keep(json, &p->scope);
    } else if (fsvg_json_key_is(json, "weight") && fsvg_json_peek(json) < FSVG_JSON_ARRAY) {
        fsvg_parse_decimal(fsvg_json_scalar(json), &e->weight);
    }
    return FSVG_OK;
}

static fsvg_status claim_thread(parser *p, fsvg_map *known, uint32_t pid, fsvg_trace_thread wanted,
                                fsvg_trace_thread **thread)
{
    fsvg_trace *trace = p->trace;
    uint32_t index = (uint32_t)trace->threads.len;
    FSVG_TRY(fsvg_map_claim(p->json.arena, known, fsvg_pair(pid, wanted.tid), &index));
    if (index == trace->threads.len)
        FSVG_TRY(FSVG_PUSH(p->json.arena, trace->threads, wanted));
    *thread = &trace->threads.items[index];
    return FSVG_OK;
}

static fsvg_status find_thread(parser *p, fsvg_trace_thread **thread)
{
    return claim_thread(p, &p->trace->thread_by_ids, p->event.pid,
                        (fsvg_trace_thread){.pid = p->event.pid, .tid = p->event.tid}, thread);
}

/* Events with one category, scope and id nest in each other, whichever threads wrote them. The
 * older phases S and F do not nest, so their name tells them apart too. */
static fsvg_status find_async_track(parser *p, fsvg_trace_thread **track)
{
    const fsvg_buffer *parts[] = {&p->category, &p->scope, &p->name};
    for (size_t i = 0; i < FSVG_COUNT(parts) - !fsvg_is_capital(p->event.phase); i++) {
        FSVG_TRY(FSVG_PUSH(p->json.arena, p->id, '\n'));
        FSVG_TRY(fsvg_buffer_append(p->json.arena, &p->id, fsvg_buffer_text(parts[i])));
    }
    fsvg_trace_thread wanted = {.pid = p->event.pid, .is_async = true};
    FSVG_TRY(fsvg_intern_add(p->json.arena, &p->trace->ids, fsvg_buffer_text(&p->id), &wanted.tid));
    return claim_thread(p, &p->trace->async_by_ids, p->event.is_global ? 0 : wanted.pid, wanted,
                        track);
}

static bool is_named(const parser *p, const char *name)
{
    return fsvg_str_is(fsvg_buffer_text(&p->name), name);
}

/* A file counts only beside a line, as py-spy and Hermes give it: a browser's `url` is a page. */
static fsvg_status add_site(parser *p, uint32_t *site)
{
    fsvg_arena *arena = p->json.arena;
    if (p->detail.len > 0 && p->trace->reader->options->lines) {
        FSVG_TRY(fsvg_buffer_append(arena, &p->name, FSVG_STR(" ")));
        FSVG_TRY(fsvg_buffer_append(arena, &p->name, fsvg_buffer_text(&p->detail)));
    }
    fsvg_sites *sites = &p->trace->sites;
    fsvg_sites_begin(sites);
    FSVG_TRY(fsvg_buffer_append(arena, &sites->name, fsvg_buffer_text(&p->name)));
    if (p->event.line > 0 && p->file.len > 0) {
        FSVG_TRY(fsvg_buffer_append(arena, &sites->file, fsvg_buffer_text(&p->file)));
        sites->running.line = p->event.line;
    }
    return fsvg_sites_add(p->trace->reader, sites, site);
}

/* clang closes with a sum for each kind of event, each on a thread of its own. */
static bool is_clang_total(const parser *p)
{
    return p->event.is_average && p->event.time == 0 &&
           fsvg_str_starts(fsvg_buffer_text(&p->name), "Total ");
}

static fsvg_status add_span(parser *p)
{
    const event *e = &p->event;
    if (!fsvg_trace_wants_spans(p->trace) || is_clang_total(p))
        return FSVG_OK;
    if (!e->has_time)
        return fsvg_json_fail(&p->json, "an event of phase %c has no \"ts\"", e->phase);
    bool is_end = fsvg_is_one_of(e->phase, "EeF");
    uint32_t site = FSVG_NONE;
    if (!is_end || p->name.len > 0)
        FSVG_TRY(add_site(p, &site));
    fsvg_trace_thread *thread;
    /* clang's #includes are written as asynchronous, but are part of its stacks. */
    bool is_async =
        fsvg_is_one_of(e->phase, "beSF") && !fsvg_str_is(fsvg_buffer_text(&p->category), "Source");
    FSVG_TRY(is_async ? find_async_track(p, &thread) : find_thread(p, &thread));
    if (e->phase != 'X')
        return FSVG_PUSH(p->json.arena, thread->edges, (fsvg_trace_edge){e->time, site, is_end});
    /* Perfetto gives -1 to what was still running when the trace stopped. */
    int64_t end = e->duration >= 0 ? e->time + e->duration : FSVG_NO_TIME;
    if (end != FSVG_NO_TIME && !fsvg_is_usable_time(end))
        return fsvg_json_fail(&p->json, "an event's end is out of range");
    return FSVG_PUSH(p->json.arena, thread->spans, (fsvg_trace_span){e->time, end, site});
}

static fsvg_status add_sample(parser *p)
{
    fsvg_trace_thread *thread;
    FSVG_TRY(find_thread(p, &thread));
    if (!p->event.has_time)
        return fsvg_json_fail(&p->json, "a sample has no \"ts\"");
    FSVG_TRY(FSVG_PUSH(p->json.arena, thread->sampled.samples, p->event.stack_frame));
    FSVG_TRY(
        FSVG_PUSH(p->json.arena, thread->sampled.deltas, p->event.time - thread->last_sampled_at));
    thread->last_sampled_at = p->event.time;
    fsvg_trace_weight weight = {.amount = p->event.weight};
    if (weight.amount.digits < 0)
        return fsvg_json_fail(&p->json, "a sample's weight is negative");
    FSVG_TRY(
        fsvg_intern_add(p->json.arena, &p->trace->ids, fsvg_buffer_text(&p->name), &weight.event));
    FSVG_TRY(FSVG_PUSH(p->json.arena, thread->weights, weight));
    p->trace->has_weights |= fsvg_decimal_to_double(weight.amount) != 1;
    p->trace->has_samples = true;
    return FSVG_OK;
}

/* Old traces hold each profile whole, in one CpuProfile event with no id. */
static fsvg_status add_chunk(parser *p)
{
    fsvg_trace *trace = p->trace;
    fsvg_trace_thread *thread;
    FSVG_TRY(find_thread(p, &thread));
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(p->json.arena, &trace->ids, fsvg_buffer_text(&p->id), &id));
    fsvg_trace_chunk chunk = {
        .profile = is_named(p, "CpuProfile") ? fsvg_pair(FSVG_NONE, (uint32_t)trace->chunks.len)
                                             : fsvg_pair(p->event.pid, id),
        .thread = (uint32_t)(thread - trace->threads.items),
        .is_start = !is_named(p, "ProfileChunk"),
        .time = p->event.time,
        .v8 = p->chunk,
    };
    trace->has_samples |= p->chunk.samples.len > 0;
    p->chunk = (fsvg_v8_profile){0};
    return FSVG_PUSH(p->json.arena, trace->chunks, chunk);
}

static fsvg_status add_name(parser *p)
{
    fsvg_arena *arena = p->json.arena;
    fsvg_str name = fsvg_buffer_text(&p->given_name);
    if (is_named(p, "process_name")) {
        FSVG_TRY(FSVG_EXTEND(arena, p->trace->process_names, (size_t)p->event.pid + 1));
        return fsvg_arena_copy(arena, name, &p->trace->process_names.items[p->event.pid]);
    }
    if (!is_named(p, "thread_name"))
        return FSVG_OK;
    fsvg_trace_thread *thread;
    FSVG_TRY(find_thread(p, &thread));
    return fsvg_arena_copy(arena, name, &thread->name);
}

static fsvg_status add_event(parser *p)
{
    switch (p->event.phase) {
    case 'X':
    case 'B':
    case 'E':
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        return add_span(p);
    case 'M':
        return add_name(p);
    default:
        if (is_named(p, "ProfileChunk") || is_named(p, "Profile") || is_named(p, "CpuProfile"))
            return add_chunk(p);
        bool is_sample = p->event.phase == 'P' || p->event.phase == 0;
        return is_sample && p->event.stack_frame != FSVG_NONE ? add_sample(p) : FSVG_OK;
    }
}

static fsvg_status read_events(parser *p)
{
    fsvg_json *json = &p->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        if (fsvg_json_ends_after_comma(json))
            break;
        p->event = (event){.stack_frame = FSVG_NONE, .weight = {1, 0}};
        p->category.len = p->scope.len = p->chunk.ticks.len = p->chunk.lines.len = 0;
        p->name.len = p->id.len = p->given_name.len = p->detail.len = p->file.len = 0;
        p->chunk.nodes.len = p->chunk.edges.len = p->chunk.samples.len = p->chunk.deltas.len = 0;
        p->chunk.start = p->chunk.end = 0;
        for (fsvg_json_object(json); fsvg_json_next_key(json);)
            FSVG_TRY(read_event_member(p));
        FSVG_TRY(json->status);
        FSVG_TRY(add_event(p));
    }
    return json->status;
}

static fsvg_status read_stack_frames(parser *p)
{
    fsvg_json *json = &p->json;
    fsvg_trace *trace = p->trace;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        fsvg_v8_node node = {.parent_id = FSVG_NONE, .parent = FSVG_NONE};
        FSVG_TRY(fsvg_intern_add(json->arena, &trace->ids, json->key, &node.id));
        fsvg_sites_begin(&trace->sites);
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "name"))
                FSVG_TRY(fsvg_json_keep(json, &trace->sites.name));
            else if (fsvg_json_key_is(json, "parent") && !fsvg_json_null(json))
                FSVG_TRY(read_id(p, &node.parent_id));
        }
        FSVG_TRY(json->status);
        FSVG_TRY(fsvg_sites_add(trace->reader, &trace->sites, &node.site));
        FSVG_TRY(FSVG_PUSH(json->arena, trace->stack_frames.nodes, node));
    }
    return json->status;
}

static fsvg_status read_object(parser *p)
{
    fsvg_json *json = &p->json;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "traceEvents") || fsvg_json_key_is(json, "samples"))
            FSVG_TRY(read_events(p));
        else if (fsvg_json_key_is(json, "stackFrames"))
            FSVG_TRY(read_stack_frames(p));
    }
    return json->status;
}

fsvg_status fsvg_trace_parse(fsvg_trace *trace)
{
    parser p = {.trace = trace, .json = fsvg_reader_json(trace->reader)};
    /* Id 0 stands for one that is not given. */
    FSVG_TRY(fsvg_intern_add(p.json.arena, &trace->ids, FSVG_STR(""), &p.recent_pid.id));
    bool is_array = fsvg_json_peek(&p.json) == FSVG_JSON_ARRAY;
    fsvg_status status = is_array ? read_events(&p) : read_object(&p);
    if (status == FSVG_OK)
        return fsvg_json_finish(&p.json);
    if (!p.json.was_cut || trace->threads.len == 0)
        return status;
    /* The format lets a program that cannot finish its trace leave the array open. */
    if (is_array && p.json.depth == 1)
        return FSVG_OK;
    trace->reader->profile->is_partial = true;
    return fsvg_reader_damage(
        trace->reader, "The trace is cut short at byte %" PRIu64 "; later events are missing.",
        fsvg_json_offset(&p.json));
}
