#include "tests/support/unit.h"

#include "history/time.h"

#define NOW (1741089600 * FSVG_SECOND) /* 2025-03-04T12:00:00Z */

static void times_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *name, *text, *want; /* NULL if refused */
    } cases[] = {
        {"a date", "2025-03-04", "2025-03-04T00:00:00Z"},
        {"UTC", "2025-03-04T05:06:07Z", "2025-03-04T05:06:07Z"},
        {"no zone is UTC", "2025-03-04 05:06", "2025-03-04T05:06:00Z"},
        {"east", "2025-03-04T05:06:07+05:30", "2025-03-03T23:36:07Z"},
        {"west, without a colon", "2025-03-04T23:00:00-0800", "2025-03-05T07:00:00Z"},
        {"as git prints it", "2025-03-04 05:06:07 +0100", "2025-03-04T04:06:07Z"},
        {"as reports print it", "2025-03-04 05:06:07 UTC", "2025-03-04T05:06:07Z"},
        {"as date -Ins prints it", "2025-03-04T05:06:07,123456789+00:00",
         "2025-03-04T05:06:07.123456789Z"},
        {"the basic form", "20250304T050607Z", "2025-03-04T05:06:07Z"},
        {"a date in the basic form", "20250304", "2025-03-04T00:00:00Z"},
        {"eight digits that are no date", "10000101", NULL},
        {"a year", "2025", NULL},
        {"a month", "202503", NULL},
        {"few seconds, on purpose", "@2025", "1970-01-01T00:33:45Z"},
        {"minutes in full", "90min", "2025-03-04T10:30:00Z"},
        {"lower case", "2025-03-04t05:06:07.50z", "2025-03-04T05:06:07.5Z"},
        {"the end of a day", "2024-02-28T24:00", "2024-02-29T00:00:00Z"},
        {"the last day", "2199-12-31", "2199-12-31T00:00:00Z"},
        {"Unix seconds", "1741089600", "2025-03-04T12:00:00Z"},
        {"with a fraction", "1741089600.25", "2025-03-04T12:00:00.25Z"},
        {"the epoch", "0", "1970-01-01T00:00:00Z"},
        {"now", "now", "2025-03-04T12:00:00Z"},
        {"an age", "24h", "2025-03-03T12:00:00Z"},
        {"a mixed age", "1w1d1h30m5s", "2025-02-24T10:29:55Z"},
        {"a fractional age", "1.5d", "2025-03-03T00:00:00Z"},
        {"as dashboards write it", "now-15m", "2025-03-04T11:45:00Z"},
        {"an age past the epoch", "99999999999999y", "1970-01-01T00:00:00Z"},
        {"no such day", "2025-02-29", NULL},
        {"no such month", "2025-00-10", NULL},
        {"no such hour", "2025-03-04T24:30", NULL},
        {"before 1970", "1969-12-31", NULL},
        {"after 2199", "2200-01-01", NULL},
        {"far after", "9999-01-01", NULL},
        {"milliseconds", "1741089600000", NULL},
        {"an ambiguous date", "03/04/2025", NULL},
        {"months, or minutes", "3M", NULL},
        {"an unknown unit", "5ms", NULL},
        {"an unknown zone", "2025-03-04 05:06 PST", NULL},
        {"negative", "-5", NULL},
        {"empty", "", NULL},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        int64_t time;
        fsvg_error err;
        bool is_read = fsvg_parse_time(cases[i].text, NOW, &time, &err) == FSVG_OK;
        test_expect_text(cases[i].name, is_read ? fsvg_time_text(time).text : "refused",
                         cases[i].want ? cases[i].want : "refused");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(times_read_as)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
