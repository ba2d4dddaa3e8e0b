#include "layout/stretches.h"

#include "base/sort.h"

/* A node of the new tree, or a stretch, which owns the outermost of its calls. */
typedef struct part {
    uint32_t parent, frame;
    uint32_t
        owner; /* the part among whose children it is placed; FSVG_NONE if it keeps its place */
    int64_t start, self, before_self, total, before_total;
} part;

typedef struct merger {
    const fsvg_tree *chart;
    fsvg_stretching limits;
    fsvg_arena *arena;
    FSVG_VEC(part) parts;
    fsvg_map by_owner_and_frame;
    uint32_t *part_of;          /* by node of the chart */
    int64_t *by_frame;          /* all zero between uses */
    fsvg_ids calls;             /* short siblings that are in no stretch yet */
    uint32_t stretch, dominant; /* the one that they may extend, or FSVG_NONE; and its frame */
} merger;

static fsvg_status add_call(merger *m, uint32_t node, uint32_t owner)
{
    const fsvg_tree *chart = m->chart;
    uint32_t id = (uint32_t)m->parts.len;
    if (owner != FSVG_NONE)
        FSVG_TRY(fsvg_map_claim(m->arena, &m->by_owner_and_frame,
                                fsvg_pair(owner, chart->frame[node]), &id));
    if (id == m->parts.len)
        FSVG_TRY(FSVG_PUSH(m->arena, m->parts,
                           (part){m->part_of[chart->parent[node]], chart->frame[node], owner,
                                  .start = chart->start[node]}));
    part *sum = &m->parts.items[m->part_of[node] = id];
    sum->self += chart->self[node];
    sum->total += chart->total[node];
    if (chart->before_total) {
        sum->before_self += chart->before_self[node];
        sum->before_total += chart->before_total[node];
    }
    return FSVG_OK;
}

static uint32_t find_dominant(const merger *m)
{
    const fsvg_tree *chart = m->chart;
    uint32_t best = chart->frame[m->calls.items[0]];
    for (size_t i = 0; i < m->calls.len; i++)
        m->by_frame[chart->frame[m->calls.items[i]]] += chart->total[m->calls.items[i]];
    for (size_t i = 0; i < m->calls.len; i++) {
        uint32_t frame = chart->frame[m->calls.items[i]];
        best = m->by_frame[frame] > m->by_frame[best] ? frame : best;
    }
    /* A near tie, as between two calls that alternate, is no change of phase. */
    if (m->stretch != FSVG_NONE && m->by_frame[m->dominant] >= m->by_frame[best] / 3 * 2 &&
        m->by_frame[m->dominant] > 0)
        best = m->dominant;
    for (size_t i = 0; i < m->calls.len; i++)
        m->by_frame[chart->frame[m->calls.items[i]]] = 0;
    return best;
}

/* The chart is depth first, so the callees of the waiting calls are all the nodes up to `end`. */
static fsvg_status place_calls(merger *m, uint32_t end)
{
    const fsvg_tree *chart = m->chart;
    if (m->calls.len == 0)
        return FSVG_OK;
    uint32_t first = m->calls.items[0], last = m->calls.items[m->calls.len - 1];
    uint32_t dominant = find_dominant(m);
    if (m->stretch == FSVG_NONE || dominant != m->dominant ||
        chart->start[last] - m->parts.items[m->stretch].start > m->limits.longest) {
        m->stretch = (uint32_t)m->parts.len;
        m->dominant = dominant;
        FSVG_TRY(FSVG_PUSH(m->arena, m->parts,
                           (part){.owner = FSVG_NONE, .start = chart->start[first]}));
    }
    for (uint32_t node = first; node < end; node++)
        FSVG_TRY(add_call(
            m, node, chart->parent[node] < first ? m->stretch : m->part_of[chart->parent[node]]));
    m->calls.len = 0;
    return FSVG_OK;
}

static fsvg_status gather_parts(merger *m)
{
    const fsvg_tree *chart = m->chart;
    uint32_t caller = FSVG_NONE; /* of the latest short calls */
    FSVG_TRY(add_call(m, FSVG_ROOT, FSVG_NONE));
    for (uint32_t node = 1; node < chart->count; node++) {
        uint32_t parent = chart->parent[node];
        if (parent != FSVG_ROOT && chart->total[parent] < m->limits.short_call)
            continue;
        bool is_short = chart->total[node] < m->limits.short_call;
        if (!is_short || parent != caller) {
            FSVG_TRY(place_calls(m, node));
            m->stretch = FSVG_NONE;
        } else if (chart->start[node] - chart->start[m->calls.items[0]] >= m->limits.step) {
            FSVG_TRY(place_calls(m, node));
        }
        caller = is_short ? parent : FSVG_NONE;
        FSVG_TRY(is_short ? FSVG_PUSH(m->arena, m->calls, node) : add_call(m, node, FSVG_NONE));
    }
    return place_calls(m, (uint32_t)chart->count);
}

static int by_owner_then_weight(const void *context, uint32_t a, uint32_t b)
{
    const part *parts = context;
    int order = FSVG_COMPARE(parts[a].owner, parts[b].owner);
    return order ? order : FSVG_COMPARE(parts[b].total, parts[a].total);
}

/* An owner comes before what it owns, so it has its own start by then. */
static fsvg_status set_starts(const merger *m)
{
    part *parts = m->parts.items;
    fsvg_ids order = {0};
    for (uint32_t i = 0; i < m->parts.len; i++)
        if (parts[i].owner != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(m->arena, order, i));
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, by_owner_then_weight, parts));
    for (size_t i = 0; i < order.len; i++) {
        part *next = &parts[order.items[i]];
        const part *left = i > 0 ? &parts[order.items[i - 1]] : NULL;
        next->start = left && left->owner == next->owner ? left->start + left->total
                                                         : parts[next->owner].start;
    }
    return FSVG_OK;
}

/* A stretch becomes a node without weight, which no layout shows. */
static fsvg_status make_tree(const merger *m, fsvg_arena *arena, fsvg_tree *tree)
{
    size_t count = m->parts.len;
    uint32_t *ids;
    int64_t *weights;
    FSVG_TRY(FSVG_ALLOC(arena, ids, 2 * count));
    FSVG_TRY(FSVG_ALLOC(arena, weights, 5 * count));
    for (size_t i = 0; i < count; i++) {
        const part *each = &m->parts.items[i];
        const int64_t columns[] = {each->start, each->self, each->total, each->before_self,
                                   each->before_total};
        ids[i] = each->parent;
        ids[count + i] = each->frame;
        for (size_t column = 0; column < FSVG_COUNT(columns); column++)
            weights[column * count + i] = columns[column];
    }
    *tree = *m->chart;
    tree->count = count;
    tree->parent = ids;
    tree->frame = ids + count;
    tree->start = weights;
    tree->self = weights + count;
    tree->total = weights + 2 * count;
    if (tree->before_total) {
        tree->before_self = weights + 3 * count;
        tree->before_total = weights + 4 * count;
    }
    return FSVG_OK;
}

static fsvg_status merge(merger *m, fsvg_arena *arena, fsvg_tree *merged)
{
    FSVG_TRY(FSVG_ALLOC(m->arena, m->part_of, m->chart->count));
    FSVG_TRY(FSVG_ALLOC(m->arena, m->by_frame, m->chart->frames->list.len));
    FSVG_TRY(gather_parts(m));
    FSVG_TRY(set_starts(m));
    return make_tree(m, arena, merged);
}

fsvg_status fsvg_merge_short_calls(const fsvg_tree *chart, fsvg_stretching limits,
                                   fsvg_arena *arena, fsvg_tree *merged)
{
    fsvg_arena scratch = {0};
    merger m = {.chart = chart, .limits = limits, .arena = &scratch, .stretch = FSVG_NONE};
    fsvg_status status = merge(&m, arena, merged);
    fsvg_arena_free(&scratch);
    return status;
}
