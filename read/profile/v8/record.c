/* Turns V8's samples into weights. */
#include "base/sort.h"
#include "read/profile/v8/v8.h"

fsvg_status fsvg_v8_record_nodes(const fsvg_v8_stacks *stacks, uint32_t metric)
{
    for (size_t i = 0; i < stacks->tree->nodes.len; i++) {
        fsvg_weight weight = {metric, {stacks->tree->nodes.items[i].self, 0}};
        if (weight.amount.digits > 0)
            FSVG_TRY(fsvg_profile_record(stacks->reader->profile, stacks->places.items[i],
                                         FSVG_NO_TIME, &weight, 1));
    }
    return FSVG_OK;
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
static bool settle_nearby(uint32_t *places, int64_t *times, size_t count)
{
    size_t moves_left = 4 * count;
    for (size_t i = 1; i < count; i++) {
        uint32_t place = places[i];
        int64_t time = times[i];
        size_t at = i;
        for (; at > 0 && times[at - 1] > time; at--) {
            places[at] = places[at - 1];
            times[at] = times[at - 1];
        }
        places[at] = place;
        times[at] = time;
        if (i - at > moves_left)
            return false;
        moves_left -= i - at;
    }
    return true;
}

static fsvg_status sort_samples(fsvg_arena *arena, fsvg_ids *places, fsvg_int64s *times)
{
    size_t count = places->len;
    if (settle_nearby(places->items, times->items, count))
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
        order.items[i] = places->items[order.items[i]];
    }
    FSVG_RELEASE(arena, *places);
    FSVG_RELEASE(arena, *times);
    *places = order;
    *times = sorted_times;
    return FSVG_OK;
}

static fsvg_status record_timed(const fsvg_v8_stacks *stacks, const fsvg_v8_profile *v8,
                                fsvg_v8_thread *thread)
{
    fsvg_reader *reader = stacks->reader;
    fsvg_profile *profile = reader->profile;
    uint32_t time_metric, count_metric;
    FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_MICROSECONDS,
                                fsvg_sampled(FSVG_RESOURCE_CPU, 0), &time_metric));
    FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_CPU, &count_metric));

    const uint32_t *places = v8->samples.items;
    const int64_t *times = v8->deltas.items;
    size_t count = v8->samples.len, first = 0;
    int64_t end = times[count - 1];
    if (v8->end > end && fsvg_is_usable_time(v8->end))
        end = v8->end;
    while (thread->has_samples && first < count && times[first] <= thread->last_time)
        first++;
    if (first < count)
        *thread = (fsvg_v8_thread){thread->labels, true, end};
    for (size_t next = first + 1; first < count; first = next++) {
        while (profile->timing == FSVG_TIMING_NONE && next < count && places[next] == places[first])
            next++;
        int64_t gap = (next < count ? times[next] : end) - times[first];
        fsvg_weight weights[] = {{time_metric, fsvg_decimal_reduced(gap, 3)},
                                 {count_metric, {(int64_t)(next - first), 0}}};
        fsvg_sample sample = stacks->places.items[places[first]];
        sample.labels = thread->labels;
        FSVG_TRY(fsvg_profile_record(profile, sample, times[first], weights, FSVG_COUNT(weights)));
    }
    profile->duration = FSVG_MAX(profile->duration, end - times[0]);
    profile->metric = profile->metrics.items[time_metric].sum > 0 ? time_metric : count_metric;
    return FSVG_OK;
}

static fsvg_status record_untimed(const fsvg_v8_stacks *stacks, const fsvg_ids *places,
                                  uint32_t labels)
{
    fsvg_profile *profile = stacks->reader->profile;
    fsvg_weight one = {.amount = {1, 0}};
    FSVG_TRY(fsvg_reader_samples(stacks->reader, FSVG_RESOURCE_CPU, &one.metric));
    profile->metric = one.metric;
    for (size_t i = 0; i < places->len; i++) {
        fsvg_sample sample = stacks->places.items[places->items[i]];
        sample.labels = labels;
        FSVG_TRY(fsvg_profile_record(profile, sample, FSVG_NO_TIME, &one, 1));
    }
    return FSVG_OK;
}

fsvg_status fsvg_v8_record_samples(fsvg_v8_stacks *stacks, fsvg_v8_profile *v8,
                                   fsvg_v8_thread *thread)
{
    if (v8->samples.len == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_v8_place_samples(stacks, v8));
    if (v8->deltas.len == 0)
        return record_untimed(stacks, &v8->samples, thread->labels);
    FSVG_TRY(replace_deltas_with_times(stacks->reader, v8));
    FSVG_TRY(sort_samples(&stacks->reader->scratch, &v8->samples, &v8->deltas));
    return record_timed(stacks, v8, thread);
}
