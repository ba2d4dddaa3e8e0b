#include "read/profile/callgrind/events.h"

#include "model/unit.h"
#include "read/profile/metric_names.h"

static const struct {
    const char *word;
    fsvg_callgrind_unit unit;
} known_words[] = {
    {"Ir", {"instructions", 1}},
    {"instructions", {"instructions", 1}},
    {"cycles", {"cycles", 1}},
    {"samples", {FSVG_UNIT_SAMPLES, 1}},
    {"hits", {FSVG_UNIT_SAMPLES, 1}},
    {"ns", {FSVG_UNIT_NANOSECONDS, 1}},
    {"nanoseconds", {FSVG_UNIT_NANOSECONDS, 1}},
    {"10ns", {FSVG_UNIT_NANOSECONDS, 10}},
    {"us", {FSVG_UNIT_MICROSECONDS, 1}},
    {"\u00b5s", {FSVG_UNIT_MICROSECONDS, 1}},
    {"microseconds", {FSVG_UNIT_MICROSECONDS, 1}},
    {"wall_time", {FSVG_UNIT_MICROSECONDS, 1}}, /* ruby-prof */
    {"process_time", {FSVG_UNIT_MICROSECONDS, 1}},
    {"ms", {FSVG_UNIT_MILLISECONDS, 1}},
    {"milliseconds", {FSVG_UNIT_MILLISECONDS, 1}},
    {"s", {FSVG_UNIT_SECONDS, 1}},
    {"memory", {FSVG_UNIT_BYTES, 1}},
    {"bytes", {FSVG_UNIT_BYTES, 1}},
    {"B", {FSVG_UNIT_BYTES, 1}},
    {"kB", {FSVG_UNIT_BYTES, 1 << 10}},
    {"MB", {FSVG_UNIT_BYTES, 1 << 20}},
    {"GB", {FSVG_UNIT_BYTES, 1 << 30}},
    {"blocks", {"blocks", 1}},
    {"allocations", {"allocations", 1}},
};

/* `Time_(10ns)`, `total allocated Bytes` and `sysTime (elapsed ns)` all end in their unit. */
static fsvg_str last_word(fsvg_str text)
{
    if (fsvg_str_drop_suffix(&text, ")"))
        text = fsvg_str_split_last(text, '(').after;
    return fsvg_str_split_last(text, ' ').after;
}

static bool find_unit(fsvg_str word, fsvg_callgrind_unit *unit)
{
    for (size_t i = 0; i < FSVG_COUNT(known_words); i++) {
        if (fsvg_str_is_any_case(word, known_words[i].word)) {
            *unit = known_words[i].unit;
            return true;
        }
    }
    return false;
}

fsvg_callgrind_unit fsvg_callgrind_unit_of(fsvg_str name, fsvg_str description, bool is_xdebug)
{
    fsvg_callgrind_unit unit;
    if (is_xdebug && fsvg_str_is(name, "Time")) /* before version 3 */
        return (fsvg_callgrind_unit){FSVG_UNIT_MICROSECONDS, 1};
    /* A description's last word may be a verb, as in "L1 cache hits". */
    if (find_unit(last_word(description), &unit) && strcmp(unit.unit, FSVG_UNIT_SAMPLES) != 0)
        return unit;
    return find_unit(last_word(name), &unit) ? unit : (fsvg_callgrind_unit){"events", 1};
}

/* Valgrind counts every event. Other tools convert samples or timings, and do not say which. */
fsvg_meaning fsvg_callgrind_meaning(fsvg_str name, const char *unit, bool is_valgrind)
{
    fsvg_resource resource = fsvg_resource_of_metric(name);
    if (fsvg_str_is(name, "Ir"))
        return fsvg_exact(FSVG_RESOURCE_CPU);
    if (fsvg_str_is(name, "curB") || fsvg_str_is(name, "curBk"))
        return fsvg_exact(FSVG_RESOURCE_LIVE);
    if (fsvg_str_is(name, "totB") || fsvg_str_is(name, "totBk"))
        return fsvg_exact(FSVG_RESOURCE_ALLOCATED);
    if (strcmp(unit, FSVG_UNIT_SAMPLES) == 0)
        return fsvg_sampled(resource, 1);
    int places;
    return is_valgrind && !fsvg_unit_is_time(unit, &places) ? fsvg_exact(resource)
                                                            : fsvg_measuring(resource);
}
