/* While a garbage collector has stopped the program, no sample is taken; so whatever metric is
 * shown, it says nothing of that time. */
#include "analyze/profile/findings/detectors.h"

#include "analyze/profile/clock.h"
#include "model/quantity.h"

enum {
    PAUSED_PERCENT = 5,
    LONG_PAUSE = 100000000, /* nanoseconds: a stall that people notice */
};

/* FSVG_NONE if the profile has no time in pauses. */
static uint32_t find_pauses(const fsvg_profile *profile, fsvg_clock *clock)
{
    for (uint32_t i = 0; i < profile->metrics.len; i++) {
        const fsvg_metric *metric = &profile->metrics.items[i];
        if (metric->meaning.resource == FSVG_RESOURCE_PAUSE && metric->sum > 0 &&
            fsvg_unit_is_time(metric->unit, &clock->places)) {
            *clock = (fsvg_clock){metric, clock->places - metric->scale};
            return i;
        }
    }
    return FSVG_NONE;
}

static fsvg_short_text time_text(int64_t nanoseconds)
{
    return fsvg_quantity_text((fsvg_decimal){nanoseconds, 0}, FSVG_UNIT_NANOSECONDS);
}

fsvg_status fsvg_detect_pauses(const fsvg_finder *finder)
{
    const fsvg_profile *profile = finder->summary->profile;
    fsvg_clock clock;
    uint32_t metric = find_pauses(profile, &clock);
    int64_t total, longest = 0;
    size_t count = 0;
    if (metric == FSVG_NONE || !fsvg_shift_digits(clock.lengths->sum, clock.places, &total))
        return FSVG_OK;
    for (size_t i = 0; i < clock.lengths->by_event.len; i++) {
        count += clock.lengths->by_event.items[i] > 0;
        longest = FSVG_MAX(longest, fsvg_event_length(clock, i));
    }
    /* A pause that starts in a range counts whole, and may outlast it. */
    double share = total <= profile->duration ? (double)total / (double)profile->duration : 0;
    if (100 * share < PAUSED_PERCENT && longest < LONG_PAUSE)
        return FSVG_OK;

    fsvg_str of_time = FSVG_STR(""), pauses = FSVG_STR(""), advice = FSVG_STR("");
    if (share > 0)
        FSVG_TRY(fsvg_arena_print(finder->scratch, &of_time, ", %s%% of the %s recorded",
                                  fsvg_percent_text(total, profile->duration, 1).text,
                                  time_text(profile->duration).text));
    if (count > 0)
        FSVG_TRY(fsvg_arena_print(
            finder->scratch, &pauses, ", in %s%s%s", fsvg_count_text(count, "pause").text,
            count > 1 ? " of up to " : "", count > 1 ? time_text(longest).text : ""));
    if (metric != finder->summary->metric)
        FSVG_TRY(fsvg_arena_print(finder->scratch, &advice, "; --metric %s shows the causes",
                                  clock.lengths->name));
    fsvg_finding finding = {
        .kind = FSVG_FINDING_PAUSES, .function = FSVG_NONE, .fraction = share, .metric = metric};
    return fsvg_add_finding(finder, finding, 0,
                            "The garbage collector stops the program for %s%s%s%s.",
                            time_text(total).text, of_time.ptr, pauses.ptr, advice.ptr);
}
