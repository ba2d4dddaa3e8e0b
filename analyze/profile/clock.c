#include "analyze/profile/clock.h"

#include "model/quantity.h"

int64_t fsvg_first_time(const fsvg_profile *profile, fsvg_side side)
{
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < profile->events.len; i++) {
        fsvg_event event = profile->events.items[i];
        if (event.time != FSVG_NO_TIME && profile->samples.items[event.sample].side == side)
            first = FSVG_MIN(first, event.time);
    }
    return first;
}

fsvg_clock fsvg_first_time_metric(const fsvg_profile *profile)
{
    for (size_t i = 0; i <= profile->metrics.len; i++) {
        const fsvg_metric *metric =
            i == 0 ? fsvg_shown_metric(profile) : &profile->metrics.items[i - 1];
        int places;
        if (fsvg_unit_is_time(metric->unit, &places))
            return (fsvg_clock){metric, places - metric->scale};
    }
    return (fsvg_clock){0};
}

fsvg_clock fsvg_clock_of(const fsvg_profile *profile)
{
    return profile->timing == FSVG_TIMING_SPANS ? fsvg_first_time_metric(profile) : (fsvg_clock){0};
}

int64_t fsvg_event_length(fsvg_clock clock, size_t event)
{
    int64_t length = 0;
    if (clock.lengths &&
        !fsvg_shift_digits(fsvg_event_weight(clock.lengths, event), clock.places, &length))
        return INT64_MAX;
    return FSVG_MAX(length, 1);
}

fsvg_short_text fsvg_round_time_text(int64_t nanoseconds)
{
    fsvg_short_text time =
        fsvg_quantity_text((fsvg_decimal){nanoseconds, 0}, FSVG_UNIT_NANOSECONDS);
    char *unit = strchr(time.text, ' '), *point = strchr(time.text, '.'), *end = unit;
    if (!point || !unit)
        return time;
    while (end[-1] == '0')
        end--;
    memmove(end - (end - 1 == point), unit, strlen(unit) + 1);
    return time;
}
