/* Nests a trace's timed events into stacks. */
#include "base/sort.h"
#include "read/profile/trace/trace.h"

enum {
    /* How far below the innermost open event an end looks for its name. */
    NAME_SEARCH_DEPTH = 16,
    /* Overlaps up to this many nanoseconds come from rounding, and are not reported. */
    ROUNDING = 1000,
};

typedef struct open_span {
    int64_t end;
    fsvg_sample sample;
} open_span;

typedef struct nester {
    fsvg_trace *trace;
    fsvg_arena *arena;
    fsvg_ids order;
    FSVG_VEC(fsvg_trace_edge) begun;
    FSVG_VEC(open_span) open;
    int64_t now; /* all time before it is recorded */
    uint32_t metric, labels;
    int64_t first, last; /* of all threads */
    size_t unfinished, stray_ends, overlaps;
} nester;

static fsvg_status sort(nester *n, size_t count, fsvg_id_order *order, const void *items)
{
    FSVG_TRY(FSVG_RESERVE(n->arena, n->order, count));
    for (uint32_t i = 0; i < count; i++)
        n->order.items[i] = i;
    return fsvg_sort_ids(n->order.items, count, order, items);
}

static int edges_by_time(const void *items, uint32_t a, uint32_t b)
{
    const fsvg_trace_edge *edges = items;
    return FSVG_COMPARE(edges[a].time, edges[b].time);
}

/* Of two equal spans, the one written later finished later, so it is the parent. */
static int parents_first(const void *items, uint32_t a, uint32_t b)
{
    const fsvg_trace_span *spans = items;
    if (spans[a].start != spans[b].start)
        return FSVG_COMPARE(spans[a].start, spans[b].start);
    if (spans[a].end != spans[b].end)
        return FSVG_COMPARE(spans[b].end, spans[a].end);
    return FSVG_COMPARE(b, a);
}

static bool have_same_name(const nester *n, uint32_t a, uint32_t b)
{
    return a == b ||
           fsvg_str_equal(fsvg_site_name(&n->trace->sites, a), fsvg_site_name(&n->trace->sites, b));
}

/* An end need not repeat its name, but one that does may close an event outside the innermost. */
static size_t find_begin(const nester *n, const fsvg_trace_edge *end)
{
    size_t reach = end->site == FSVG_NONE ? 0 : FSVG_MIN(n->begun.len, (size_t)NAME_SEARCH_DEPTH);
    for (size_t i = n->begun.len; i > n->begun.len - reach; i--)
        if (have_same_name(n, n->begun.items[i - 1].site, end->site))
            return i - 1;
    return FSVG_NOT_FOUND;
}

static fsvg_status close_begin(nester *n, fsvg_trace_thread *thread, size_t index, int64_t time)
{
    fsvg_trace_edge *begin = &n->begun.items[index];
    fsvg_trace_span span = {begin->time, time, begin->site};
    memmove(begin, begin + 1, (--n->begun.len - index) * sizeof *begin);
    return FSVG_PUSH(n->arena, thread->spans, span);
}

/* Sorting by time alone, as some tools do, can put an instant's end before its begin. */
static bool is_reversed_instant(const nester *n, const fsvg_trace_edge *end,
                                const fsvg_trace_edge *next)
{
    return !next->is_end && next->time == end->time && end->site != FSVG_NONE &&
           have_same_name(n, next->site, end->site);
}

static fsvg_status pair_edges(nester *n, fsvg_trace_thread *thread)
{
    const fsvg_trace_edge *edges = thread->edges.items;
    size_t count = thread->edges.len;
    ptrdiff_t spare_ends = 0;
    for (size_t i = 0; i < count; i++)
        spare_ends += edges[i].is_end ? 1 : -1;
    FSVG_TRY(sort(n, count, edges_by_time, edges));
    for (size_t i = 0; i < count; i++) {
        const fsvg_trace_edge *edge = &edges[n->order.items[i]];
        if (!edge->is_end) {
            FSVG_TRY(FSVG_PUSH(n->arena, n->begun, *edge));
            continue;
        }
        size_t begin = find_begin(n, edge);
        if (begin != FSVG_NOT_FOUND) {
            FSVG_TRY(close_begin(n, thread, begin, edge->time));
        } else if (i + 1 < count && is_reversed_instant(n, edge, &edges[n->order.items[i + 1]])) {
            i++;
        } else if (n->begun.len == 0 || (edge->site != FSVG_NONE && spare_ends > 0)) {
            spare_ends--;
            n->stray_ends++;
        } else {
            FSVG_TRY(close_begin(n, thread, n->begun.len - 1, edge->time));
        }
    }
    while (n->begun.len > 0)
        FSVG_TRY(close_begin(n, thread, n->begun.len - 1, FSVG_NO_TIME));
    FSVG_RELEASE(n->arena, thread->edges);
    return FSVG_OK;
}

/* What never ends lasts until the thread's last event. */
static void end_unfinished(nester *n, fsvg_trace_thread *thread)
{
    fsvg_trace_span *spans = thread->spans.items;
    int64_t last = INT64_MIN;
    for (size_t i = 0; i < thread->spans.len; i++)
        last = FSVG_MAX(last, FSVG_MAX(spans[i].start, spans[i].end));
    for (size_t i = 0; i < thread->spans.len; i++) {
        if (spans[i].end != FSVG_NO_TIME)
            continue;
        spans[i].end = last;
        n->unfinished += spans[i].start < last;
    }
}

/* Gives the time up to `time` to the innermost open span. */
static fsvg_status advance(nester *n, int64_t time)
{
    int64_t from = n->now;
    n->now = time;
    if (n->open.len == 0 || time == from)
        return FSVG_OK;
    fsvg_sample sample = n->open.items[n->open.len - 1].sample;
    fsvg_weight weight = {n->metric, fsvg_decimal_reduced(time - from, 3)};
    return fsvg_profile_record(n->trace->reader->profile, sample, from, &weight, 1);
}

static fsvg_status close_until(nester *n, int64_t time)
{
    for (; n->open.len > 0 && n->open.items[n->open.len - 1].end <= time; n->open.len--)
        FSVG_TRY(advance(n, n->open.items[n->open.len - 1].end));
    return FSVG_OK;
}

/* A span that outlasts the one it starts in cannot be nested. Either it is cut at that one's end,
 * or that one ends as it starts, whichever moves less time. */
static int64_t resolve_overlaps(nester *n, const fsvg_trace_span *span)
{
    for (; n->open.len > 0; n->open.len--) {
        int64_t outer_end = n->open.items[n->open.len - 1].end;
        if (span->end <= outer_end)
            break;
        int64_t inside = outer_end - span->start, outside = span->end - outer_end;
        n->overlaps += FSVG_MIN(inside, outside) > ROUNDING;
        if (outside < inside)
            return outer_end;
    }
    return span->end;
}

static fsvg_status nest_spans(nester *n, const fsvg_trace_thread *thread)
{
    FSVG_TRY(sort(n, thread->spans.len, parents_first, thread->spans.items));
    for (size_t i = 0; i < thread->spans.len; i++) {
        const fsvg_trace_span *span = &thread->spans.items[n->order.items[i]];
        if (span->end == span->start)
            continue;
        FSVG_TRY(close_until(n, span->start));
        FSVG_TRY(advance(n, span->start));
        open_span opened = {resolve_overlaps(n, span), {.labels = n->labels}};
        if (n->open.len > 0)
            opened.sample = n->open.items[n->open.len - 1].sample;
        FSVG_TRY(fsvg_sites_enter(n->trace->reader, &n->trace->sites, span->site, &opened.sample));
        FSVG_TRY(FSVG_PUSH(n->arena, n->open, opened));
    }
    FSVG_TRY(close_until(n, INT64_MAX));
    n->first = FSVG_MIN(n->first, thread->spans.items[n->order.items[0]].start);
    n->last = FSVG_MAX(n->last, n->now);
    return FSVG_OK;
}

/* When an asynchronous track starts or ends. */
typedef struct track_edge {
    int64_t time;
    uint32_t track;
    bool is_end;
} track_edge;

static int track_edges_by_time(const void *items, uint32_t a, uint32_t b)
{
    const track_edge *edges = items;
    return FSVG_COMPARE(edges[a].time, edges[b].time);
}

/* There can be a track for every request, so those that do not overlap share a lane, whose number
 * takes the place of a thread's id. */
static fsvg_status assign_lanes(nester *n)
{
    fsvg_trace *trace = n->trace;
    FSVG_VEC(track_edge) edges = {0};
    for (uint32_t i = 0; i < trace->threads.len; i++) {
        const fsvg_trace_thread *track = &trace->threads.items[i];
        if (!track->is_async || track->spans.len == 0)
            continue;
        track_edge start = {INT64_MAX, i, false}, end = {INT64_MIN, i, true};
        for (size_t k = 0; k < track->spans.len; k++) {
            start.time = FSVG_MIN(start.time, track->spans.items[k].start);
            end.time = FSVG_MAX(end.time, track->spans.items[k].end);
        }
        FSVG_TRY(FSVG_PUSH(n->arena, edges, start));
        FSVG_TRY(FSVG_PUSH(n->arena, edges, end));
    }
    FSVG_TRY(sort(n, edges.len, track_edges_by_time, edges.items));
    fsvg_ids free_lanes = {0};
    for (size_t i = 0, lanes = 0; i < edges.len; i++) {
        const track_edge *edge = &edges.items[n->order.items[i]];
        fsvg_trace_thread *track = &trace->threads.items[edge->track];
        track->name = FSVG_STR("(async)");
        if (edge->is_end) {
            FSVG_TRY(FSVG_PUSH(n->arena, free_lanes, track->tid));
        } else if (free_lanes.len > 0) {
            track->tid = free_lanes.items[--free_lanes.len];
        } else {
            fsvg_str lane;
            FSVG_TRY(fsvg_arena_print(n->arena, &lane, "async %zu", ++lanes));
            FSVG_TRY(fsvg_intern_add(n->arena, &trace->ids, lane, &track->tid));
        }
    }
    return FSVG_OK;
}

static fsvg_status report_repairs(const nester *n)
{
    fsvg_reader *reader = n->trace->reader;
    if (n->unfinished > 0)
        FSVG_TRY(fsvg_reader_caveat(
            reader, "Events that never end, taken to last until their thread's last event: %zu.",
            n->unfinished));
    if (n->stray_ends > 0)
        FSVG_TRY(fsvg_reader_caveat(reader, "Events that end but never begin, left out: %zu.",
                                    n->stray_ends));
    if (n->overlaps > 0)
        FSVG_TRY(fsvg_reader_caveat(
            reader, "Events that overlap another on their thread, shortened to nest: %zu.",
            n->overlaps));
    return FSVG_OK;
}

fsvg_status fsvg_trace_record_spans(fsvg_trace *trace)
{
    fsvg_reader *reader = trace->reader;
    nester n = {.trace = trace, .arena = &reader->scratch, .first = INT64_MAX, .last = INT64_MIN};
    FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_DURATION, FSVG_UNIT_MICROSECONDS,
                                fsvg_exact(FSVG_RESOURCE_WALL), &n.metric));
    reader->profile->metric = n.metric;
    fsvg_reader_timing(reader, FSVG_TIMING_SPANS);
    for (size_t i = 0; i < trace->threads.len; i++) {
        FSVG_TRY(pair_edges(&n, &trace->threads.items[i]));
        end_unfinished(&n, &trace->threads.items[i]);
    }
    FSVG_TRY(assign_lanes(&n));
    for (size_t i = 0; i < trace->threads.len; i++) {
        fsvg_trace_thread *thread = &trace->threads.items[i];
        if (thread->spans.len == 0)
            continue;
        FSVG_TRY(fsvg_trace_label(trace, thread, &n.labels));
        FSVG_TRY(nest_spans(&n, thread));
        FSVG_RELEASE(n.arena, thread->spans);
    }
    if (n.last > n.first)
        reader->profile->duration = n.last - n.first;
    return report_repairs(&n);
}
