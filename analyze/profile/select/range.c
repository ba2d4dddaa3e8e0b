/* Selecting a stretch of time. */
#include "analyze/profile/select/steps.h"

#include "analyze/profile/clock.h"
#include "model/quantity.h"
#include "model/rewrite.h"

__extension__ typedef __int128 wide;

typedef struct interval {
    int64_t from, to; /* nanoseconds; `to` is not part of it */
} interval;

typedef struct time_unit {
    const char *suffix;
    int places;
    int64_t multiple;
} time_unit;

static const time_unit units[] = {
    {"s", 9, 1},  {"ms", 6, 1}, {"us", 3, 1},   {"\xc2\xb5s", 3, 1},
    {"ns", 0, 1}, {"m", 9, 60}, {"min", 9, 60}, {"h", 9, 3600},
};

/* A bare number is in `*unit`; any other sets it. An empty text leaves `*time` alone. */
static bool parse_time(fsvg_str text, const time_unit **unit, int64_t *time)
{
    text = fsvg_str_trim(text);
    if (text.len == 0)
        return true;
    fsvg_decimal amount;
    bool is_number = fsvg_parse_decimal(text, &amount);
    for (size_t i = 0; !is_number && i < FSVG_COUNT(units); i++) {
        fsvg_str number = text;
        *unit = &units[i];
        is_number = fsvg_str_drop_suffix(&number, units[i].suffix) &&
                    fsvg_parse_decimal(fsvg_str_trim(number), &amount);
    }
    return is_number && amount.digits >= 0 &&
           fsvg_shift_digits(amount.digits, (*unit)->places - amount.scale, time) &&
           !__builtin_mul_overflow(*time, (*unit)->multiple, time);
}

static fsvg_status parse_range(const char *range, interval *wanted, fsvg_error *err)
{
    fsvg_str text = fsvg_str_of(range);
    size_t dots = fsvg_str_find(text, "..");
    const time_unit *unit = &units[0];
    *wanted = (interval){0, INT64_MAX};
    if (dots == FSVG_NOT_FOUND || !parse_time(fsvg_str_skip(text, dots + 2), &unit, &wanted->to) ||
        !parse_time(fsvg_str_head(text, dots), &unit, &wanted->from))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "--range: expected FROM..TO, such as 1.5s..3s or ..200ms, found \"%s\"",
                         range);
    if (wanted->from >= wanted->to)
        return fsvg_fail(err, FSVG_ERR_USAGE, "--range %s must end after it starts", range);
    return FSVG_OK;
}

/* Moves an event to slot `kept` with `part / whole` of its weights, and adds them to its sample. */
static void keep_event(fsvg_profile *profile, size_t event, size_t kept, wide part, wide whole)
{
    profile->events.items[kept] = profile->events.items[event];
    for (size_t i = 0; i < profile->metrics.len; i++) {
        fsvg_metric *metric = &profile->metrics.items[i];
        int64_t weight = metric->by_event.items[event];
        if (part != whole)
            weight = (int64_t)((weight * part + whole / 2) / whole);
        metric->by_event.items[kept] = weight;
        metric->by_sample.items[profile->events.items[kept].sample] += weight;
    }
}

/* A span that crosses an end of the range is cut there. Gives the profile's length. */
static wide clip_events(fsvg_profile *profile, interval wanted, const int64_t start[2], bool *keep)
{
    fsvg_clock clock = fsvg_clock_of(profile);
    size_t kept = 0;
    wide last = 0;
    for (size_t i = 0; i < profile->events.len; i++) {
        fsvg_event event = profile->events.items[i];
        if (event.time == FSVG_NO_TIME)
            continue;
        int64_t length = fsvg_event_length(clock, i);
        int64_t origin = start[profile->samples.items[event.sample].side];
        wide begins = (wide)event.time - origin;
        wide from = FSVG_MAX(begins, wanted.from), to = FSVG_MIN(begins + length, wanted.to);
        last = FSVG_MAX(last, begins + length - 1);
        if (from >= to)
            continue;
        keep[event.sample] = true;
        keep_event(profile, i, kept, to - from, length);
        profile->events.items[kept++].time = (int64_t)FSVG_MIN(origin + from, INT64_MAX);
    }
    profile->events.len = kept;
    for (size_t i = 0; i < profile->metrics.len; i++)
        profile->metrics.items[i].by_event.len = kept;
    return last;
}

fsvg_status fsvg_select_range(const fsvg_selector *selector, const char *range)
{
    fsvg_profile *profile = selector->profile;
    interval wanted;
    FSVG_TRY(parse_range(range, &wanted, selector->err));
    if (profile->timing < FSVG_TIMING_INSTANTS)
        return fsvg_fail(selector->err, FSVG_ERR_USAGE,
                         "--range needs the time of each sample, which this profile does not "
                         "have; perf script, .cpuprofile and JFR files have it");

    int64_t start[] = {fsvg_first_time(profile, FSVG_AFTER), fsvg_first_time(profile, FSVG_BEFORE)};
    for (size_t i = 0; i < profile->metrics.len; i++) {
        fsvg_metric *metric = &profile->metrics.items[i];
        metric->by_sample.len = 0;
        FSVG_TRY(FSVG_EXTEND(&profile->arena, metric->by_sample, profile->samples.len));
        FSVG_TRY(FSVG_EXTEND(&profile->arena, metric->by_event, profile->events.len));
    }
    bool *keep;
    FSVG_TRY(FSVG_ALLOC(selector->scratch, keep, profile->samples.len));
    wide last = clip_events(profile, wanted, start, keep);
    fsvg_decimal length = {(int64_t)FSVG_MIN(last, INT64_MAX), 0};
    if (profile->events.len == 0)
        return fsvg_fail(selector->err, FSVG_ERR_USAGE,
                         "--range %s holds no samples; the profile runs from 0 to %s", range,
                         fsvg_quantity_text(length, FSVG_UNIT_NANOSECONDS).text);
    profile->duration = FSVG_MAX(FSVG_MIN(length.digits, wanted.to) - wanted.from, 0);
    return fsvg_keep_samples(profile, keep, selector->scratch);
}
