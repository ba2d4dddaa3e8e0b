#include "read/profile/call_graph.h"
#include "read/profile/json_reader.h"
#include "read/profile/stackprof/stackprof.h"

#include <inttypes.h>

#define ESTIMATE_BUDGET ((size_t)4 << 20)

typedef struct recorder {
    fsvg_reader *reader;
    const fsvg_stackprof *file;
    fsvg_map index_by_id;
    uint32_t *frames;                /* ours, by index */
    uint32_t samples, time, objects; /* metrics; the last two may be FSVG_NONE */
    bool has_deltas;
    size_t next_delta;
    int64_t now; /* nanoseconds */
} recorder;

static fsvg_status add_frames(recorder *r)
{
    fsvg_arena *arena = &r->reader->scratch;
    FSVG_TRY(FSVG_ALLOC(arena, r->frames, r->file->frames.len));
    for (uint32_t i = 0; i < r->file->frames.len; i++) {
        const fsvg_stackprof_frame *frame = &r->file->frames.items[i];
        FSVG_TRY(fsvg_map_set(arena, &r->index_by_id, (uint64_t)frame->id, i));
        FSVG_TRY(fsvg_reader_frame(r->reader, &frame->text, &r->frames[i]));
    }
    return FSVG_OK;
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

/* The system's timer is often coarser than the interval asked for, so time comes only from the
 * deltas. In object mode the interval counts allocations. The first metric is the default. */
static fsvg_status add_metrics(recorder *r, int64_t raw_samples)
{
    const fsvg_stackprof *file = r->file;
    bool is_timed = fsvg_str_is(file->mode, "wall") || fsvg_str_is(file->mode, "cpu");
    r->has_deltas = raw_samples > 0 && (uint64_t)raw_samples <= file->deltas.len;
    r->time = r->objects = FSVG_NONE;
    if (fsvg_str_is(file->mode, "object"))
        FSVG_TRY(fsvg_reader_metric(r->reader, "objects", "objects", &r->objects));
    else if (is_timed && r->has_deltas)
        FSVG_TRY(fsvg_reader_metric(r->reader, FSVG_METRIC_TIME, FSVG_UNIT_MICROSECONDS, &r->time));
    return fsvg_reader_metric(r->reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, &r->samples);
}

static fsvg_status count_objects(const recorder *r, int64_t samples, int64_t *objects)
{
    return __builtin_mul_overflow(samples, FSVG_MAX(r->file->interval, 1), objects)
               ? FSVG_ERR_OVERFLOW
               : FSVG_OK;
}

static fsvg_status record(recorder *r, uint32_t stack, int64_t count, int64_t microseconds)
{
    fsvg_weight weights[2] = {{r->samples, {count, 0}}, {r->time, {microseconds, 0}}};
    if (r->objects != FSVG_NONE) {
        weights[1].metric = r->objects;
        FSVG_TRY(count_objects(r, count, &weights[1].amount.digits));
    }
    int64_t time = r->has_deltas ? r->now : FSVG_NO_TIME, nanoseconds;
    if (!fsvg_shift_digits(microseconds, 3, &nanoseconds) ||
        __builtin_add_overflow(r->now, nanoseconds, &r->now))
        return FSVG_ERR_OVERFLOW;
    return fsvg_profile_record(r->reader->profile, (fsvg_sample){.stack = stack}, time, weights,
                               weights[1].metric == FSVG_NONE ? 1 : 2);
}

static fsvg_status record_run(recorder *r, uint32_t stack, int64_t count)
{
    if (!r->has_deltas)
        return record(r, stack, count, 0);
    for (int64_t i = 0; i < count; i++) {
        int64_t delta = r->file->deltas.items[r->next_delta++];
        /* Old versions read a clock that can be set back. */
        FSVG_TRY(record(r, stack, 1, FSVG_MAX(delta, 0)));
    }
    return FSVG_OK;
}

static fsvg_status record_raw(recorder *r)
{
    const fsvg_int64s *raw = &r->file->raw;
    fsvg_reader_timing(r->reader, r->has_deltas ? FSVG_TIMING_INSTANTS : FSVG_TIMING_ORDER);
    for (size_t at = 0; at < raw->len; at++) {
        uint32_t stack = FSVG_ROOT, index;
        for (int64_t depth = raw->items[at++]; depth > 0; depth--) {
            FSVG_TRY(find_frame(r, "raw", raw->items[at++], &index));
            FSVG_TRY(fsvg_profile_push(r->reader->profile, r->frames[index], &stack));
        }
        FSVG_TRY(record_run(r, stack, raw->items[at]));
    }
    r->reader->profile->duration = r->now;
    return FSVG_OK;
}

static fsvg_status list_costs(const recorder *r, fsvg_cost_site *sites, fsvg_int64s *costs)
{
    const fsvg_stackprof *file = r->file;
    for (uint32_t i = 0; i < file->frames.len; i++) {
        sites[i] = (fsvg_cost_site){i, r->frames[i], FSVG_NONE};
        costs->items[i] = file->frames.items[i].self;
    }
    for (size_t i = 0, at = file->frames.len; i < file->edges.len; i++, at++) {
        const fsvg_stackprof_edge *edge = &file->edges.items[i];
        sites[at] = (fsvg_cost_site){edge->caller, r->frames[edge->caller], FSVG_NONE};
        FSVG_TRY(find_frame(r, "edges", edge->callee, &sites[at].callee));
        costs->items[at] = edge->samples;
    }
    int64_t sum = 0;
    for (size_t i = 0; i < costs->len; i++) {
        if (costs->items[i] < 0)
            return fsvg_malformed(r->reader, "a count of samples in \"frames\" is negative");
        if (__builtin_add_overflow(sum, costs->items[i], &sum))
            return FSVG_ERR_OVERFLOW;
    }
    return count_objects(r, r->objects == FSVG_NONE ? 0 : sum, &sum);
}

static fsvg_status record_estimate(recorder *r)
{
    fsvg_reader *reader = r->reader;
    fsvg_cost_site *sites;
    fsvg_int64s costs = {0};
    size_t count = r->file->frames.len + r->file->edges.len;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, sites, count));
    FSVG_TRY(FSVG_EXTEND(&reader->scratch, costs, count));
    FSVG_TRY(list_costs(r, sites, &costs));
    fsvg_call_graph graph = {r->file->frames.len, sites, count, &costs};
    FSVG_TRY(
        fsvg_estimate_stacks(reader->profile, &graph, r->samples, FSVG_NO_LABELS, ESTIMATE_BUDGET));
    if (r->objects != FSVG_NONE) {
        for (size_t i = 0; i < count; i++)
            FSVG_TRY(count_objects(r, costs.items[i], &costs.items[i]));
        FSVG_TRY(fsvg_estimate_stacks(reader->profile, &graph, r->objects, FSVG_NO_LABELS,
                                      ESTIMATE_BUDGET));
    }
    return fsvg_reader_caveat(reader, "This profile has no stacks: self counts are exact, but the "
                                      "tree and the totals are an estimate from who called whom. "
                                      "Record with `raw: true` for real stacks.");
}

fsvg_status fsvg_stackprof_record(fsvg_reader *reader, const fsvg_stackprof *file)
{
    recorder r = {.reader = reader, .file = file};
    int64_t raw_samples;
    if (file->frames.len == 0 && file->raw.len == 0)
        return FSVG_OK;
    FSVG_TRY(add_frames(&r));
    FSVG_TRY(count_raw_samples(&r, &raw_samples));
    FSVG_TRY(add_metrics(&r, raw_samples));
    return file->raw.len > 0 ? record_raw(&r) : record_estimate(&r);
}
