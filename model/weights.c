#include "model/weights.h"

static bool is_same(fsvg_sample a, fsvg_sample b)
{
    return a.stack == b.stack && a.labels == b.labels && a.side == b.side && a.lines == b.lines;
}

/* The id of this sample if it is among the rising ones; otherwise the next new id. */
static uint32_t find_rising(const fsvg_profile *profile, fsvg_sample sample)
{
    const fsvg_ids *rising = &profile->sample_ids.rising[sample.side];
    size_t low = 0, high = rising->len - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (profile->samples.items[rising->items[middle]].stack < sample.stack)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t id = rising->items[low];
    return is_same(profile->samples.items[id], sample) ? id : (uint32_t)profile->samples.len;
}

static fsvg_status find_by_key(fsvg_profile *profile, fsvg_sample sample, uint32_t *id)
{
    fsvg_map *map = &profile->sample_ids.by_key;
    uint32_t context = sample.labels << 1 | (sample.side == FSVG_BEFORE);
    if (sample.lines != FSVG_NO_LINES) {
        fsvg_map *contexts = &profile->sample_ids.contexts;
        uint64_t whole = fsvg_pair(sample.lines, context);
        context = (uint32_t)contexts->count;
        FSVG_TRY(fsvg_map_claim(&profile->arena, contexts, whole, &context));
        map = &profile->sample_ids.by_context;
    }
    uint64_t key = fsvg_pair(sample.stack, context);
    *id = fsvg_map_get(map, key);
    if (*id != FSVG_NONE)
        return FSVG_OK;
    *id = find_rising(profile, sample);
    return fsvg_map_set(&profile->arena, map, key, *id);
}

fsvg_status fsvg_profile_sample(fsvg_profile *profile, fsvg_sample sample, uint32_t *id)
{
    fsvg_arena *arena = &profile->arena;
    fsvg_ids *rising = &profile->sample_ids.rising[sample.side];
    if (profile->samples.len >= FSVG_NONE)
        return FSVG_ERR_MEMORY;
    FSVG_TRY(FSVG_RESERVE(arena, profile->samples, profile->samples.len + 1));
    if (rising->len == 0 ||
        sample.stack > profile->samples.items[rising->items[rising->len - 1]].stack) {
        *id = (uint32_t)profile->samples.len;
        FSVG_TRY(FSVG_PUSH(arena, *rising, *id));
    } else {
        FSVG_TRY(find_by_key(profile, sample, id));
    }
    if (*id == profile->samples.len)
        profile->samples.items[profile->samples.len++] = sample;
    return FSVG_OK;
}

static void shift_all(fsvg_int64s *weights, int places)
{
    for (size_t i = 0; i < weights->len; i++)
        fsvg_shift_digits(weights->items[i], places, &weights->items[i]);
}

fsvg_status fsvg_metric_shift(fsvg_metric *metric, int places)
{
    int64_t sum;
    if (!fsvg_shift_digits(metric->sum, places, &sum))
        return FSVG_ERR_OVERFLOW;
    shift_all(&metric->by_sample, places);
    shift_all(&metric->by_event, places);
    metric->sum = 0;
    for (size_t i = 0; i < metric->by_sample.len; i++)
        metric->sum += metric->by_sample.items[i];
    return FSVG_OK;
}

static bool fits_at_scale(const fsvg_metric *metric, fsvg_decimal amount, int scale)
{
    int64_t sum, digits;
    /* Rounding may raise every sample by one. */
    int64_t slack = scale < metric->scale ? (int64_t)metric->by_sample.len : 0;
    return fsvg_shift_digits(metric->sum, scale - metric->scale, &sum) &&
           fsvg_shift_digits(amount.digits, scale - amount.scale, &digits) &&
           !__builtin_add_overflow(sum, digits, &sum) && !__builtin_add_overflow(sum, slack, &sum);
}

/* Takes the finest scale at which the sum has room for `amount`. */
static fsvg_status fit_scale(fsvg_metric *metric, fsvg_decimal amount)
{
    int exact = metric->was_rounded ? metric->scale : FSVG_MAX(metric->scale, amount.scale);
    int scale = exact;
    while (scale >= 0 && !fits_at_scale(metric, amount, scale))
        scale--;
    if (scale < 0)
        return FSVG_ERR_OVERFLOW;
    if (scale != metric->scale)
        FSVG_TRY(fsvg_metric_shift(metric, scale - metric->scale));
    metric->scale = scale;
    metric->was_rounded |= scale < exact;
    return FSVG_OK;
}

static fsvg_status add_at(fsvg_arena *arena, fsvg_int64s *weights, size_t index, int64_t digits)
{
    if (index >= weights->len)
        FSVG_TRY(FSVG_EXTEND(arena, *weights, index + 1));
    if (__builtin_add_overflow(weights->items[index], digits, &weights->items[index]))
        return FSVG_ERR_OVERFLOW;
    return FSVG_OK;
}

fsvg_status fsvg_metric_add(fsvg_arena *arena, fsvg_metric *metric, uint32_t sample,
                            fsvg_decimal amount)
{
    if (amount.scale != metric->scale || amount.digits > INT64_MAX - metric->sum) {
        FSVG_TRY(fit_scale(metric, amount));
        fsvg_shift_digits(amount.digits, metric->scale - amount.scale, &amount.digits);
    }
    FSVG_TRY(add_at(arena, &metric->by_sample, sample, amount.digits));
    metric->sum += amount.digits;
    return FSVG_OK;
}

fsvg_status fsvg_metric_add_event(fsvg_arena *arena, fsvg_metric *metric, size_t event,
                                  fsvg_decimal amount)
{
    if (!fsvg_shift_digits(amount.digits, metric->scale - amount.scale, &amount.digits))
        return FSVG_ERR_OVERFLOW;
    return add_at(arena, &metric->by_event, event, amount.digits);
}

/* Records those of the weights whose sign is the given one. */
static fsvg_status record_signed(fsvg_profile *profile, fsvg_sample sample, int64_t time,
                                 const fsvg_weight *weights, size_t count, bool negative)
{
    fsvg_arena *arena = &profile->arena;
    bool keeps_events = profile->timing != FSVG_TIMING_NONE;
    uint32_t id;
    FSVG_TRY(fsvg_profile_sample(profile, sample, &id));
    profile->is_diff |= sample.side == FSVG_BEFORE;
    if (keeps_events)
        FSVG_TRY(FSVG_PUSH(arena, profile->events, (fsvg_event){id, time}));

    for (size_t i = 0; i < count; i++) {
        fsvg_decimal amount = weights[i].amount;
        if (amount.digits == 0 || (amount.digits < 0) != negative)
            continue;
        if (negative && __builtin_sub_overflow((int64_t)0, amount.digits, &amount.digits))
            return FSVG_ERR_OVERFLOW;
        fsvg_metric *metric = &profile->metrics.items[weights[i].metric];
        FSVG_TRY(fsvg_metric_add(arena, metric, id, amount));
        if (keeps_events)
            FSVG_TRY(fsvg_metric_add_event(arena, metric, profile->events.len - 1, amount));
    }
    return FSVG_OK;
}

fsvg_status fsvg_profile_record(fsvg_profile *profile, fsvg_sample sample, int64_t time,
                                const fsvg_weight *weights, size_t count)
{
    bool has_positive = false, has_negative = false;
    for (size_t i = 0; i < count; i++) {
        has_positive |= weights[i].amount.digits > 0;
        has_negative |= weights[i].amount.digits < 0;
    }
    if (has_positive || !has_negative)
        FSVG_TRY(record_signed(profile, sample, time, weights, count, false));
    if (!has_negative)
        return FSVG_OK;
    sample.side = sample.side == FSVG_AFTER ? FSVG_BEFORE : FSVG_AFTER;
    return record_signed(profile, sample, time, weights, count, true);
}
