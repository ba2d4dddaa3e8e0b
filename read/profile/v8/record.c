/* Turns V8's nodes into stacks, and its samples into weights. */
#include "base/sort.h"
#include "read/profile/v8/v8.h"

#include <inttypes.h>

static fsvg_status index_nodes(fsvg_reader *reader, const fsvg_v8_profile *v8,
                               fsvg_map *index_by_id)
{
    for (uint32_t i = 0; i < v8->nodes.len; i++) {
        uint32_t index = i;
        if (v8->nodes.items[i].id != FSVG_NONE)
            FSVG_TRY(fsvg_map_claim(&reader->scratch, index_by_id, v8->nodes.items[i].id, &index));
    }
    return FSVG_OK;
}

static fsvg_status link_nodes(fsvg_reader *reader, fsvg_v8_profile *v8, const fsvg_map *index_by_id)
{
    size_t broken = 0;
    for (size_t i = 0; i < v8->nodes.len; i++) {
        fsvg_v8_node *node = &v8->nodes.items[i];
        if (node->parent == FSVG_NONE && node->parent_id != FSVG_NONE) {
            node->parent = fsvg_map_get(index_by_id, node->parent_id);
            broken += node->parent == FSVG_NONE;
        }
    }
    for (size_t i = 0; i < v8->edges.len; i++) {
        uint32_t child = fsvg_map_get(index_by_id, v8->edges.items[i].child_id);
        if (child == FSVG_NONE)
            broken++;
        else
            v8->nodes.items[child].parent = fsvg_map_get(index_by_id, v8->edges.items[i].parent_id);
    }
    if (broken == 0)
        return FSVG_OK;
    return fsvg_reader_damage(reader, "Calls to or from a node that the file lacks: %zu.", broken);
}

static fsvg_status push_node(fsvg_reader *reader, fsvg_sites *sites, const fsvg_v8_node *node,
                             uint32_t *stack)
{
    if (node->parent == FSVG_NONE && fsvg_str_is(fsvg_site_text(sites, node->site).name, "(root)"))
        return FSVG_OK;
    return fsvg_sites_push(reader, sites, node->site, stack);
}

fsvg_status fsvg_v8_make_stacks(fsvg_reader *reader, fsvg_sites *sites, fsvg_v8_profile *v8,
                                fsvg_v8_stacks *stacks)
{
    *stacks = (fsvg_v8_stacks){0};
    FSVG_TRY(index_nodes(reader, v8, &stacks->index_by_id));
    FSVG_TRY(link_nodes(reader, v8, &stacks->index_by_id));
    FSVG_RELEASE(&reader->scratch, v8->edges);
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, stacks->by_index, v8->nodes.len));
    memset(stacks->by_index, 0xFF, v8->nodes.len * sizeof *stacks->by_index);

    fsvg_ids path = {0}; /* a node, and those of its ancestors that have no stack yet */
    for (uint32_t i = 0; i < v8->nodes.len; i++) {
        uint32_t at = i;
        for (; at != FSVG_NONE && stacks->by_index[at] == FSVG_NONE;
             at = v8->nodes.items[at].parent) {
            if (path.len == v8->nodes.len)
                return fsvg_malformed(reader, "a node of the call tree is its own ancestor");
            FSVG_TRY(FSVG_PUSH(&reader->scratch, path, at));
        }
        uint32_t stack = at == FSVG_NONE ? FSVG_ROOT : stacks->by_index[at];
        while (path.len > 0) {
            at = path.items[--path.len];
            FSVG_TRY(push_node(reader, sites, &v8->nodes.items[at], &stack));
            stacks->by_index[at] = stack;
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_v8_record_nodes(fsvg_reader *reader, const fsvg_v8_stacks *stacks,
                                 const fsvg_v8_profile *v8, uint32_t metric)
{
    for (size_t i = 0; i < v8->nodes.len; i++) {
        fsvg_weight weight = {metric, {v8->nodes.items[i].self, 0}};
        if (weight.amount.digits > 0)
            FSVG_TRY(fsvg_profile_record(reader->profile,
                                         (fsvg_sample){.stack = stacks->by_index[i]}, FSVG_NO_TIME,
                                         &weight, 1));
    }
    return FSVG_OK;
}

static fsvg_status replace_ids_with_stacks(fsvg_reader *reader, const fsvg_v8_stacks *stacks,
                                           fsvg_ids *samples)
{
    size_t lost = 0;
    uint32_t first_lost = 0;
    for (size_t i = 0; i < samples->len; i++) {
        uint32_t index = fsvg_map_get(&stacks->index_by_id, samples->items[i]);
        if (index == FSVG_NONE && lost++ == 0)
            first_lost = samples->items[i];
        samples->items[i] = index == FSVG_NONE ? FSVG_ROOT : stacks->by_index[index];
    }
    if (lost == 0)
        return FSVG_OK;
    return fsvg_reader_damage(reader,
                              "Samples that have no stack, because the file lacks their node "
                              "(such as node %" PRIu32 "): %zu.",
                              first_lost, lost);
}

static fsvg_status replace_deltas_with_times(fsvg_reader *reader, fsvg_v8_profile *v8)
{
    bool has_closing_time = v8->has_old_clock && v8->deltas.len == v8->samples.len + 1;
    if (v8->deltas.len != v8->samples.len && !has_closing_time)
        return fsvg_malformed(reader, "there are %zu samples, but %zu times", v8->samples.len,
                              v8->deltas.len);
    int64_t time = v8->has_old_clock ? 0 : v8->start;
    for (size_t i = 0; i < v8->deltas.len; i++) {
        if (__builtin_add_overflow(time, v8->deltas.items[i], &time) || !fsvg_is_usable_time(time))
            return fsvg_malformed(reader, "the time of sample %zu is out of range", i + 1);
        v8->deltas.items[i] = time;
    }
    if (v8->has_old_clock)
        v8->end = time;
    return FSVG_OK;
}

static int by_time(const void *times, uint32_t a, uint32_t b)
{
    return FSVG_COMPARE(((const int64_t *)times)[a], ((const int64_t *)times)[b]);
}

/* A negative delta moves a sample back by a place or two. This gives up if it is much more. */
static bool settle_nearby(uint32_t *stacks, int64_t *times, size_t count)
{
    size_t moves_left = 4 * count;
    for (size_t i = 1; i < count; i++) {
        uint32_t stack = stacks[i];
        int64_t time = times[i];
        size_t at = i;
        for (; at > 0 && times[at - 1] > time; at--) {
            stacks[at] = stacks[at - 1];
            times[at] = times[at - 1];
        }
        stacks[at] = stack;
        times[at] = time;
        if (i - at > moves_left)
            return false;
        moves_left -= i - at;
    }
    return true;
}

static fsvg_status sort_samples(fsvg_arena *arena, fsvg_ids *stacks, fsvg_int64s *times)
{
    size_t count = stacks->len;
    if (settle_nearby(stacks->items, times->items, count))
        return FSVG_OK;
    fsvg_ids order = {0};
    fsvg_int64s sorted_times = {0};
    FSVG_TRY(FSVG_EXTEND(arena, order, count));
    FSVG_TRY(FSVG_EXTEND(arena, sorted_times, count));
    for (uint32_t i = 0; i < count; i++)
        order.items[i] = i;
    FSVG_TRY(fsvg_sort_ids(order.items, count, by_time, times->items));
    for (size_t i = 0; i < count; i++) {
        sorted_times.items[i] = times->items[order.items[i]];
        order.items[i] = stacks->items[order.items[i]];
    }
    FSVG_RELEASE(arena, *stacks);
    FSVG_RELEASE(arena, *times);
    *stacks = order;
    *times = sorted_times;
    return FSVG_OK;
}

static fsvg_status record_timed(fsvg_reader *reader, const fsvg_v8_profile *v8, uint32_t labels)
{
    fsvg_profile *profile = reader->profile;
    uint32_t time_metric, count_metric;
    FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_MICROSECONDS, &time_metric));
    FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, &count_metric));

    const uint32_t *stacks = v8->samples.items;
    const int64_t *times = v8->deltas.items;
    size_t count = v8->samples.len;
    int64_t end = times[count - 1];
    if (v8->end > end && fsvg_is_usable_time(v8->end))
        end = v8->end;
    for (size_t first = 0, next = 1; first < count; first = next++) {
        while (profile->timing == FSVG_TIMING_NONE && next < count && stacks[next] == stacks[first])
            next++;
        int64_t gap = (next < count ? times[next] : end) - times[first];
        fsvg_weight weights[] = {{time_metric, fsvg_decimal_reduced(gap, 3)},
                                 {count_metric, {(int64_t)(next - first), 0}}};
        FSVG_TRY(fsvg_profile_record(profile,
                                     (fsvg_sample){.stack = stacks[first], .labels = labels},
                                     times[first], weights, FSVG_COUNT(weights)));
    }
    profile->duration = FSVG_MAX(profile->duration, end - times[0]);
    profile->metric = profile->metrics.items[time_metric].sum > 0 ? time_metric : count_metric;
    return FSVG_OK;
}

static fsvg_status record_untimed(fsvg_reader *reader, const fsvg_ids *stacks, uint32_t labels)
{
    fsvg_weight one = {.amount = {1, 0}};
    FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, &one.metric));
    reader->profile->metric = one.metric;
    for (size_t i = 0; i < stacks->len; i++)
        FSVG_TRY(fsvg_profile_record(reader->profile,
                                     (fsvg_sample){.stack = stacks->items[i], .labels = labels},
                                     FSVG_NO_TIME, &one, 1));
    return FSVG_OK;
}

fsvg_status fsvg_v8_record_samples(fsvg_reader *reader, const fsvg_v8_stacks *stacks,
                                   fsvg_v8_profile *v8, uint32_t labels)
{
    if (v8->samples.len == 0)
        return FSVG_OK;
    FSVG_TRY(replace_ids_with_stacks(reader, stacks, &v8->samples));
    if (v8->deltas.len == 0)
        return record_untimed(reader, &v8->samples, labels);
    FSVG_TRY(replace_deltas_with_times(reader, v8));
    FSVG_TRY(sort_samples(&reader->scratch, &v8->samples, &v8->deltas));
    return record_timed(reader, v8, labels);
}
