#include "history/time.h"

#include <stdio.h>
#include <time.h>

enum {
    DATE_LENGTH = 10 /* of 2025-03-04T05:06:07Z, whose clock follows after one more */
};

int64_t fsvg_time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * FSVG_SECOND + now.tv_nsec;
}

static bool take_one_of(fsvg_str *rest, const char *choices)
{
    bool found = rest->len > 0 && strchr(choices, rest->ptr[0]);
    *rest = fsvg_str_skip(*rest, found);
    return found;
}

static size_t count_digits(fsvg_str text)
{
    size_t count = 0;
    while (count < text.len && fsvg_is_digit(text.ptr[count]))
        count++;
    return count;
}

/* Exactly `width` digits. */
static bool take_field(fsvg_str *rest, size_t width, int max, int *value)
{
    uint64_t number;
    if (count_digits(*rest) < width || !fsvg_parse_uint(fsvg_str_head(*rest, width), &number))
        return false;
    *rest = fsvg_str_skip(*rest, width);
    *value = (int)number;
    return *value <= max;
}

/* An optional fraction, in billionths. Further digits are dropped. */
static bool take_fraction(fsvg_str *rest, int64_t *billionths)
{
    *billionths = 0;
    if (!take_one_of(rest, ".,"))
        return true;
    size_t count = count_digits(*rest);
    for (size_t i = 0; i < 9; i++)
        *billionths = *billionths * 10 + (i < count ? rest->ptr[i] - '0' : 0);
    *rest = fsvg_str_skip(*rest, count);
    return count > 0;
}

/* `hh`, `hh:mm` or `hh:mm:ss.fff`, with or without the colons. */
static bool take_clock(fsvg_str *rest, int64_t *nanoseconds)
{
    static const struct {
        int64_t unit;
        int max;
    } fields[] = {{FSVG_HOUR, 24}, {FSVG_MINUTE, 59}, {FSVG_SECOND, 60}};
    *nanoseconds = 0;
    for (size_t i = 0; i < FSVG_COUNT(fields); i++) {
        if (i > 0 && !take_one_of(rest, ":") && count_digits(*rest) == 0)
            return *nanoseconds <= FSVG_DAY;
        int value;
        if (!take_field(rest, 2, fields[i].max, &value))
            return false;
        *nanoseconds += value * fields[i].unit;
    }
    int64_t fraction;
    if (!take_fraction(rest, &fraction))
        return false;
    *nanoseconds += fraction;
    return *nanoseconds <= FSVG_DAY;
}

static bool take_offset(fsvg_str *rest, int64_t *offset)
{
    *offset = 0;
    *rest = fsvg_str_trim_start(*rest);
    if (rest->len == 0 || take_one_of(rest, "Zz") || fsvg_str_drop_prefix(rest, "UTC"))
        return true;
    bool is_west = rest->ptr[0] == '-';
    if (!take_one_of(rest, "+-") || !take_clock(rest, offset))
        return false;
    *offset = is_west ? -*offset : *offset;
    return true;
}

/* A year outside our range gives a time outside it. */
static bool take_date(fsvg_str *rest, int64_t *time)
{
    int year, month, day;
    if (!take_field(rest, 4, 9999, &year))
        return false;
    bool has_dashes = take_one_of(rest, "-");
    if (!take_field(rest, 2, 12, &month) || take_one_of(rest, "-") != has_dashes ||
        !take_field(rest, 2, 31, &day))
        return false;
    year = year < 1969 ? 1904 : FSVG_MIN(year, 2204);
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *time = timegm(&date) * FSVG_SECOND;
    return date.tm_mon == month - 1; /* timegm carries February 30 into March */
}

static bool parse_iso(fsvg_str text, int64_t *time)
{
    int64_t clock = 0, offset;
    if (!take_date(&text, time) || (take_one_of(&text, "Tt ") && !take_clock(&text, &clock)) ||
        !take_offset(&text, &offset))
        return false;
    *time += clock - offset;
    return text.len == 0;
}

/* A number that may have a fraction. */
typedef struct amount {
    uint64_t whole;
    int64_t billionths;
} amount;

static bool take_amount(fsvg_str *rest, amount *number)
{
    fsvg_str digits = fsvg_str_head(*rest, count_digits(*rest));
    *rest = fsvg_str_skip(*rest, digits.len);
    return fsvg_parse_uint(digits, &number->whole) && take_fraction(rest, &number->billionths);
}

/* Stops at FSVG_END_OF_TIME. `unit` is whole seconds. */
static int64_t to_nanoseconds(amount number, int64_t unit)
{
    if (number.whole >= (uint64_t)(FSVG_END_OF_TIME / unit))
        return FSVG_END_OF_TIME;
    return (int64_t)number.whole * unit + number.billionths * (unit / FSVG_SECOND);
}

static bool parse_unix(fsvg_str text, int64_t *time)
{
    amount seconds;
    fsvg_str_drop_prefix(&text, "@");
    if (!take_amount(&text, &seconds) || text.len > 0)
        return false;
    *time = to_nanoseconds(seconds, FSVG_SECOND);
    return true;
}

static bool take_unit(fsvg_str *rest, int64_t *length)
{
    static const struct {
        const char *name;
        int64_t length;
    } units[] = {{"s", FSVG_SECOND}, {"min", FSVG_MINUTE}, {"m", FSVG_MINUTE},   {"h", FSVG_HOUR},
                 {"d", FSVG_DAY},    {"w", 7 * FSVG_DAY},  {"y", 365 * FSVG_DAY}};
    for (size_t i = 0; i < FSVG_COUNT(units); i++) {
        *length = units[i].length;
        if (fsvg_str_drop_prefix(rest, units[i].name))
            return true;
    }
    return false;
}

/* An age that reaches past 1970 stops there. */
static bool parse_age(fsvg_str text, int64_t now, int64_t *time)
{
    *time = now;
    if (fsvg_str_is(text, "now"))
        return true;
    fsvg_str_drop_prefix(&text, "now-");
    do {
        amount count;
        int64_t unit;
        if (!take_amount(&text, &count) || !take_unit(&text, &unit))
            return false;
        *time = FSVG_MAX(0, *time - to_nanoseconds(count, unit));
    } while (text.len > 0);
    return true;
}

fsvg_status fsvg_parse_time(const char *text, int64_t now, int64_t *time, fsvg_error *err)
{
    fsvg_str trimmed = fsvg_str_trim(fsvg_str_of(text));
    /* 20250304 is more likely a date than a time in August 1970. */
    bool is_date = parse_iso(trimmed, time) && *time >= 0 && *time < FSVG_END_OF_TIME;
    bool is_unix = !is_date && parse_unix(trimmed, time);
    if (!is_unix && !parse_iso(trimmed, time) && !parse_age(trimmed, now, time))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "expected a time such as 2025-03-04T12:00:00Z, Unix seconds or an age "
                         "such as 24h (units: s, min, h, d, w, y), found \"%.*s\"",
                         FSVG_EXCERPT(trimmed));
    if (*time < 0 || *time >= FSVG_END_OF_TIME)
        return fsvg_fail(err, FSVG_ERR_USAGE, "\"%.*s\" is not between 1970 and 2199%s",
                         FSVG_EXCERPT(trimmed),
                         is_unix ? "; a Unix time is given in seconds, not milliseconds" : "");
    if (is_unix && *time > 0 && *time < FSVG_FIRST_LIKELY_TIME && trimmed.ptr[0] != '@')
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "\"%.*s\" would be %s: give a whole date, as in 2025-03-04, an age with "
                         "its unit, as in 90d, or @%.*s for that many Unix seconds",
                         FSVG_EXCERPT(trimmed), fsvg_time_text(*time).text, FSVG_EXCERPT(trimmed));
    return FSVG_OK;
}

fsvg_status fsvg_parse_time_option(const char *option, const char *text, int64_t now, int64_t *time,
                                   fsvg_error *err)
{
    fsvg_error cause;
    if (text && fsvg_parse_time(text, now, time, &cause) != FSVG_OK)
        return fsvg_fail(err, FSVG_ERR_USAGE, "%s: %s", option, cause.message);
    return FSVG_OK;
}

bool fsvg_may_mean_months(const char *text)
{
    const char *unit = strchr(text, 'm');
    return unit && unit[1] != 'i' && !strpbrk(text, "hs");
}

fsvg_short_text fsvg_time_text(int64_t time)
{
    time_t seconds = (time_t)(time / FSVG_SECOND);
    struct tm utc;
    gmtime_r(&seconds, &utc);
    fsvg_short_text result;
    size_t len = strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%S", &utc);
    fsvg_short_text fraction = fsvg_decimal_text((fsvg_decimal){time % FSVG_SECOND, 9});
    snprintf(result.text + len, sizeof result.text - len, "%.10sZ", fraction.text + 1);
    return result;
}

fsvg_short_text fsvg_stretch_text(int64_t first, int64_t last)
{
    fsvg_short_text from = fsvg_time_text(first), to = fsvg_time_text(last), text;
    from.text[DATE_LENGTH] = to.text[DATE_LENGTH] = ' ';
    if (first / FSVG_SECOND == last / FSVG_SECOND)
        snprintf(text.text, sizeof text.text, "%.19s UTC", from.text);
    else if (first / FSVG_DAY == last / FSVG_DAY)
        snprintf(text.text, sizeof text.text, "%.19s to %.8s UTC", from.text,
                 to.text + DATE_LENGTH + 1);
    else
        snprintf(text.text, sizeof text.text, "%.19s to %.19s UTC", from.text, to.text);
    return text;
}
