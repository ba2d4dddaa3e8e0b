#include "read/profile/call_graph/call_graph.h"
#include "read/profile/json_reader.h"
#include "read/profile/stackprof/stackprof.h"

#include <inttypes.h>

#define ESTIMATE_BUDGET ((size_t)4 << 20)

typedef struct recorder {
    fsvg_reader *reader;
    fsvg_stackprof *file;
    fsvg_map index_by_id;
    fsvg_map located_by_line;
    fsvg_located_list located;
    uint32_t samples, time, objects; /* metrics; the last two may be FSVG_NONE */
    bool has_deltas;
    int64_t cpu_period; /* microseconds; 0 unless the mode is cpu */
    size_t next_delta;
    int64_t now; /* nanoseconds */
} recorder;

fsvg_status fsvg_stackprof_add_line(fsvg_arena *arena, fsvg_stackprof *file,
                                    fsvg_stackprof_frame *frame, int64_t line,
                                    const fsvg_int64s *counts)
{
    if (counts->len != 2 || line <= 0 || line >= INT32_MAX)
        return FSVG_OK;
    if (counts->items[0] > counts->items[1]) {
        frame->calling_line = (uint32_t)line;
        frame->calling_lines++;
    }
    return fsvg_count_line(arena, &file->lines, &frame->own_lines, (uint32_t)line,
                           counts->items[1]);
}

static fsvg_status index_frames(recorder *r)
{
    for (uint32_t i = 0; i < r->file->frames.len; i++) {
        fsvg_stackprof_frame *frame = &r->file->frames.items[i];
        if (frame->text.line == 0 && fsvg_str_starts(frame->text.name, "<"))
            frame->text.line = 1; /* a file's top level, such as <main> */
        frame->own_lines.samples = (uint32_t)FSVG_MIN(FSVG_MAX(frame->self, 1), UINT32_MAX);
        FSVG_TRY(fsvg_map_set(&r->reader->scratch, &r->index_by_id, (uint64_t)frame->id, i));
    }
    return FSVG_OK;
}

static fsvg_status locate(recorder *r, uint32_t index, int64_t line, fsvg_located *at)
{
    fsvg_reader *reader = r->reader;
    fsvg_position position = {0};
    if (line > 0 && line < INT32_MAX && fsvg_reader_wants_lines(reader))
        position.line = (uint32_t)line;
    uint32_t id = (uint32_t)r->located.len;
    FSVG_TRY(fsvg_map_claim(&reader->scratch, &r->located_by_line, fsvg_pair(index, position.line),
                            &id));
    if (id < r->located.len) {
        *at = r->located.items[id];
        return FSVG_OK;
    }
    FSVG_TRY(fsvg_reader_locate(reader, &r->file->frames.items[index].text, position, at));
    return FSVG_PUSH(&reader->scratch, r->located, *at);
}

/* A frame's `lines` do not say which line called what, unless there is only one. */
static uint32_t calling_line_of(const recorder *r, uint32_t index)
{
    const fsvg_stackprof_frame *frame = &r->file->frames.items[index];
    return frame->calling_lines == 1 ? frame->calling_line : 0;
}

static fsvg_status find_frame(const recorder *r, const char *place, int64_t id, uint32_t *index)
{
    *index = fsvg_map_get(&r->index_by_id, (uint64_t)id);
    if (*index != FSVG_NONE)
        return FSVG_OK;
    return fsvg_malformed(r->reader, "\"%s\" names frame %" PRId64 ", which is not in \"frames\"",
                          place, id);
}

static fsvg_status count_raw_samples(const recorder *r, int64_t *total)
{
    const fsvg_int64s *raw = &r->file->raw;
    *total = 0;
    for (size_t at = 0; at < raw->len;) {
        int64_t depth = raw->items[at];
        if (depth < 0 || (uint64_t)depth + 2 > raw->len - at)
            return fsvg_malformed(
                r->reader, "raw[%zu] starts a stack of %" PRId64 " frames, which does not fit", at,
                depth);
        at += (size_t)depth + 2;
        if (raw->items[at - 1] < 0)
            return fsvg_malformed(r->reader, "the count at raw[%zu] is negative", at - 1);
        if (__builtin_add_overflow(*total, raw->items[at - 1], total))
            return FSVG_ERR_OVERFLOW;
    }
    return FSVG_OK;
}

/* The CPU timer fires only on a tick of the kernel's clock, which is often coarser than the
 * interval asked for. The gaps between samples show that tick while the program computes; longer
 * ones hold time in which it slept. */
static int64_t find_cpu_period(const fsvg_stackprof *file)
{
    static const int64_t ticks[] = {1000, 3333, 4000, 10000};
    for (size_t i = 0; i < FSVG_COUNT(ticks); i++) {
        size_t near = 0;
        for (size_t k = 0; k < file->deltas.len; k++)
            near += file->deltas.items[k] > ticks[i] - ticks[i] / 16 &&
                    file->deltas.items[k] < ticks[i] + ticks[i] / 16;
        if (ticks[i] >= file->interval && near * 8 > file->deltas.len)
            return ticks[i];
    }
    return FSVG_MAX(file->interval, 1);
}

/* In object mode the interval counts allocations. The first metric is the default. */
static fsvg_status add_metrics(recorder *r, int64_t raw_samples)
{
    const fsvg_stackprof *file = r->file;
    fsvg_resource resource = fsvg_str_is(file->mode, "wall")     ? FSVG_RESOURCE_WALL
                             : fsvg_str_is(file->mode, "cpu")    ? FSVG_RESOURCE_CPU
                             : fsvg_str_is(file->mode, "object") ? FSVG_RESOURCE_ALLOCATED
                                                                 : FSVG_RESOURCE_UNKNOWN;
    fsvg_meaning meaning = fsvg_sampled(resource, 0);
    r->has_deltas = raw_samples > 0 && (uint64_t)raw_samples <= file->deltas.len;
    r->cpu_period = resource == FSVG_RESOURCE_CPU ? find_cpu_period(file) : 0;
    r->time = r->objects = FSVG_NONE;
    if (resource == FSVG_RESOURCE_ALLOCATED)
        FSVG_TRY(fsvg_reader_metric(r->reader, "objects", "objects",
                                    file->interval > 1 ? meaning : fsvg_exact(resource),
                                    &r->objects));
    else if (resource != FSVG_RESOURCE_UNKNOWN && r->has_deltas)
        FSVG_TRY(fsvg_reader_metric(r->reader, FSVG_METRIC_TIME, FSVG_UNIT_MICROSECONDS, meaning,
                                    &r->time));
    return fsvg_reader_samples(r->reader, resource, &r->samples);
}

static fsvg_status count_objects(const recorder *r, int64_t samples, int64_t *objects)
{
    return __builtin_mul_overflow(samples, FSVG_MAX(r->file->interval, 1), objects)
               ? FSVG_ERR_OVERFLOW
               : FSVG_OK;
}

static fsvg_status record(recorder *r, fsvg_sample sample, int64_t count, int64_t microseconds)
{
    fsvg_weight weights[2] = {{r->samples, {count, 0}},
                              {r->time, {r->cpu_period ? r->cpu_period : microseconds, 0}}};
    if (r->objects != FSVG_NONE) {
        weights[1].metric = r->objects;
        FSVG_TRY(count_objects(r, count, &weights[1].amount.digits));
    }
    int64_t time = r->has_deltas ? r->now : FSVG_NO_TIME, nanoseconds;
    if (!fsvg_shift_digits(microseconds, 3, &nanoseconds) ||
        __builtin_add_overflow(r->now, nanoseconds, &r->now))
        return FSVG_ERR_OVERFLOW;
    return fsvg_profile_record(r->reader->profile, sample, time, weights,
                               weights[1].metric == FSVG_NONE ? 1 : 2);
}

/* `at` is where the stack's ids start in `raw`. Its leaf is entered for each sample, as they may
 * fall on different lines. */
static fsvg_status record_run(recorder *r, size_t at, size_t depth)
{
    fsvg_stackprof *file = r->file;
    const int64_t *lines = file->raw_lines.len == file->raw.len ? file->raw_lines.items : NULL;
    fsvg_sample callers = {0};
    fsvg_located located;
    uint32_t index = FSVG_NONE;
    for (size_t i = at; i < at + depth; i++) {
        FSVG_TRY(find_frame(r, "raw", file->raw.items[i], &index));
        if (i + 1 == at + depth)
            break;
        FSVG_TRY(locate(r, index, lines ? lines[i] : calling_line_of(r, index), &located));
        FSVG_TRY(fsvg_reader_enter(r->reader, located, &callers));
    }
    int64_t count = file->raw.items[at + depth];
    for (int64_t i = 0; i < (r->has_deltas ? count : 1); i++) {
        fsvg_sample sample = callers;
        if (depth > 0) {
            int64_t line = lines
                               ? lines[at + depth - 1]
                               : fsvg_deal_line(&file->lines, &file->frames.items[index].own_lines);
            FSVG_TRY(locate(r, index, line, &located));
            FSVG_TRY(fsvg_reader_enter(r->reader, located, &sample));
        }
        /* Old versions read a clock that can be set back. */
        int64_t delta = r->has_deltas ? file->deltas.items[r->next_delta++] : 0;
        FSVG_TRY(record(r, sample, r->has_deltas ? 1 : count, FSVG_MAX(delta, 0)));
    }
    return FSVG_OK;
}

static fsvg_status record_raw(recorder *r)
{
    const fsvg_int64s *raw = &r->file->raw;
    bool weighs_deltas = r->cpu_period == 0 && r->objects == FSVG_NONE;
    fsvg_timing timed = weighs_deltas ? FSVG_TIMING_SPANS : FSVG_TIMING_INSTANTS;
    fsvg_reader_timing(r->reader, r->has_deltas ? timed : FSVG_TIMING_ORDER);
    for (size_t at = 0; at < raw->len; at += (size_t)raw->items[at] + 2)
        FSVG_TRY(record_run(r, at + 1, (size_t)raw->items[at]));
    r->reader->profile->duration = r->now;
    return FSVG_OK;
}

typedef struct cost_list {
    FSVG_VEC(fsvg_cost_site) sites;
    fsvg_int64s costs;
    int64_t sum;
} cost_list;

static fsvg_status add_cost(recorder *r, cost_list *list, fsvg_cost_site site, uint32_t line,
                            int64_t cost)
{
    if (cost < 0)
        return fsvg_malformed(r->reader, "a count of samples in \"frames\" is negative");
    if (__builtin_add_overflow(list->sum, cost, &list->sum))
        return FSVG_ERR_OVERFLOW;
    FSVG_TRY(locate(r, site.function, line, &site.at));
    FSVG_TRY(FSVG_PUSH(&r->reader->scratch, list->sites, site));
    return FSVG_PUSH(&r->reader->scratch, list->costs, cost);
}

static fsvg_status list_costs(recorder *r, cost_list *list)
{
    const fsvg_stackprof *file = r->file;
    for (uint32_t i = 0; i < file->frames.len; i++) {
        const fsvg_stackprof_frame *frame = &file->frames.items[i];
        fsvg_cost_site site = {.function = i, .callee = FSVG_NONE};
        int64_t left = frame->self;
        for (size_t k = 0; k < frame->own_lines.len && left > 0; k++) {
            const fsvg_line_count *own = &file->lines.items[frame->own_lines.first + k];
            FSVG_TRY(add_cost(r, list, site, own->line, FSVG_MIN(own->count, left)));
            left -= FSVG_MIN(own->count, left);
        }
        FSVG_TRY(add_cost(r, list, site, 0, left));
    }
    for (size_t i = 0; i < file->edges.len; i++) {
        const fsvg_stackprof_edge *edge = &file->edges.items[i];
        fsvg_cost_site site = {.function = edge->caller};
        FSVG_TRY(find_frame(r, "edges", edge->callee, &site.callee));
        FSVG_TRY(add_cost(r, list, site, calling_line_of(r, edge->caller), edge->samples));
    }
    return count_objects(r, r->objects == FSVG_NONE ? 0 : list->sum, &list->sum);
}

static fsvg_status record_estimate(recorder *r)
{
    fsvg_reader *reader = r->reader;
    cost_list list = {0};
    FSVG_TRY(list_costs(r, &list));
    fsvg_call_graph graph = {r->file->frames.len, list.sites.items, list.sites.len, &list.costs,
                             NULL};
    FSVG_TRY(fsvg_estimate_stacks(reader, &graph, r->samples, FSVG_NO_LABELS, ESTIMATE_BUDGET));
    if (r->objects != FSVG_NONE) {
        for (size_t i = 0; i < list.costs.len; i++)
            FSVG_TRY(count_objects(r, list.costs.items[i], &list.costs.items[i]));
        FSVG_TRY(fsvg_estimate_stacks(reader, &graph, r->objects, FSVG_NO_LABELS, ESTIMATE_BUDGET));
    }
    return fsvg_reader_caveat(reader, "This profile has no stacks: self counts are exact, but the "
                                      "tree and the totals are an estimate from who called whom. "
                                      "Record with `raw: true` for real stacks.");
}

fsvg_status fsvg_stackprof_record(fsvg_reader *reader, fsvg_stackprof *file)
{
    recorder r = {.reader = reader, .file = file};
    int64_t raw_samples;
    if (file->frames.len == 0 && file->raw.len == 0)
        return FSVG_OK;
    FSVG_TRY(index_frames(&r));
    FSVG_TRY(count_raw_samples(&r, &raw_samples));
    FSVG_TRY(add_metrics(&r, raw_samples));
    return file->raw.len > 0 ? record_raw(&r) : record_estimate(&r);
}
