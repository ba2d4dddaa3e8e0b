/* What a callgrind file's events count. The format has no units, only names and descriptions. */
#ifndef FSVG_READ_PROFILE_CALLGRIND_EVENTS_H
#define FSVG_READ_PROFILE_CALLGRIND_EVENTS_H

#include "base/str.h"
#include "model/meaning.h"

/* A cost of 1 is `multiplier` of `unit`. */
typedef struct fsvg_callgrind_unit {
    const char *unit;
    int64_t multiplier;
} fsvg_callgrind_unit;

/* `description` is from the event's `event:` line, and may be empty. */
fsvg_callgrind_unit fsvg_callgrind_unit_of(fsvg_str name, fsvg_str description, bool is_xdebug);
fsvg_meaning fsvg_callgrind_meaning(fsvg_str name, const char *unit, bool is_valgrind);

#endif
