/* Moments as users write and read them. A moment is Unix nanoseconds, from 1970 to 2199. */
#ifndef FSVG_HISTORY_TIME_H
#define FSVG_HISTORY_TIME_H

#include "base/decimal.h"
#include "base/error.h"

#define FSVG_SECOND INT64_C(1000000000)
#define FSVG_MINUTE (60 * FSVG_SECOND)
#define FSVG_HOUR (60 * FSVG_MINUTE)
#define FSVG_DAY (24 * FSVG_HOUR)
#define FSVG_END_OF_TIME (84006 * FSVG_DAY) /* 2200-01-01 */

/* since <= time < until */
typedef struct fsvg_period {
    int64_t since, until;
} fsvg_period;

#define FSVG_ALL_TIME ((fsvg_period){0, FSVG_END_OF_TIME})

int64_t fsvg_time_now(void);

/* A smaller number than this, in March 1973, is more likely a year, an age or another clock. */
#define FSVG_FIRST_LIKELY_TIME (100000000 * FSVG_SECOND)

/* Reads ISO 8601 (UTC unless it has an offset), Unix seconds, `now`, or an age such as `90d` or
 * `1h30m`, which is counted back from `now`. Unix seconds that are not likely need an `@`. */
fsvg_status fsvg_parse_time(const char *text, int64_t now, int64_t *time, fsvg_error *err);
/* The same, naming `option` in a failure. Leaves `*time` alone if `text` is NULL. */
fsvg_status fsvg_parse_time_option(const char *option, const char *text, int64_t now, int64_t *time,
                                   fsvg_error *err);
/* Whether it is an age whose `m` someone could take for months: `3m` or `1y6m`, not `1h30m`. */
bool fsvg_may_mean_months(const char *text);

/* 2025-03-04T05:06:07Z, with a fraction of a second only if there is one. */
fsvg_short_text fsvg_time_text(int64_t time);

/* "2025-03-04 10:00:00 to 10:59:50 UTC", or one moment if both are the same. */
fsvg_short_text fsvg_stretch_text(int64_t first, int64_t last);

#endif
