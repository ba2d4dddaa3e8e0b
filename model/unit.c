#include "model/unit.h"

#include <stdio.h>

bool fsvg_unit_is_time(const char *unit, int *places)
{
    static const char *const times[] = {FSVG_UNIT_NANOSECONDS, FSVG_UNIT_MICROSECONDS,
                                        FSVG_UNIT_MILLISECONDS, FSVG_UNIT_SECONDS};
    for (size_t i = 0; i < FSVG_COUNT(times); i++) {
        if (strcmp(unit, times[i]) == 0) {
            *places = 3 * (int)i;
            return true;
        }
    }
    return false;
}

bool fsvg_unit_converts(const char *from, const char *to, int *places)
{
    int from_places, to_places;
    if (fsvg_unit_is_time(from, &from_places) && fsvg_unit_is_time(to, &to_places)) {
        *places = from_places - to_places;
        return true;
    }
    *places = 0;
    return strcmp(from, to) == 0;
}

fsvg_short_text fsvg_unit_singular(const char *unit)
{
    /* Plurals, each with its ending apart. */
    static const char *const nouns[][2] = {
        {"allocation", "s"}, {"block", "s"},     {"branch", "es"},     {"call", "s"},
        {"contention", "s"}, {"cycle", "s"},     {"event", "s"},       {"fault", "s"},
        {"file", "s"},       {"goroutine", "s"}, {"instruction", "s"}, {"load", "s"},
        {"migration", "s"},  {"miss", "es"},     {"object", "s"},      {"page", "s"},
        {"reference", "s"},  {"request", "s"},   {"sample", "s"},      {"store", "s"},
        {"switch", "es"},    {"thread", "s"},    {"tick", "s"},
    };
    fsvg_str singular = fsvg_str_of(unit);
    for (size_t i = 0; i < FSVG_COUNT(nouns); i++) {
        fsvg_str stem = fsvg_str_of(unit);
        if (fsvg_str_drop_suffix(&stem, nouns[i][1]) && fsvg_str_ends(stem, nouns[i][0]))
            singular = stem;
    }
    fsvg_short_text result;
    snprintf(result.text, sizeof result.text, "%.*s", FSVG_EXCERPT(singular));
    return result;
}
