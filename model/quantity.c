#include "model/quantity.h"

#include "model/unit.h"

#include <math.h>

/* Long enough for any real unit, and short enough to follow any number. */
#define LONGEST_UNIT 60

static fsvg_short_text with_unit(fsvg_short_text number, const char *unit)
{
    size_t len = strlen(number.text);
    fsvg_str shown = fsvg_str_head(fsvg_str_of(unit), LONGEST_UNIT);
    if (shown.len > 0) {
        number.text[len++] = ' ';
        memcpy(number.text + len, shown.ptr, shown.len);
        number.text[len + shown.len] = '\0';
    }
    return number;
}

/* Keeps trailing zeros, and rounds halves away from zero as JavaScript's reports do. */
static fsvg_short_text rounded_text(double number, int decimals)
{
    double digits = number * (double)fsvg_power_of_ten(decimals);
    if (!(fabs(digits) < 0x1p62))
        return fsvg_fixed_text(number, decimals);
    fsvg_short_text result = fsvg_decimal_text((fsvg_decimal){llround(digits), decimals});
    char *end = result.text + strlen(result.text);
    const char *point = strchr(result.text, '.');
    if (!point && decimals > 0) {
        point = end;
        *end++ = '.';
    }
    while (point && end - point <= decimals)
        *end++ = '0';
    *end = '\0';
    return result;
}

fsvg_unit_steps fsvg_steps_of_unit(const char *unit)
{
    static const char *const times[] = {"ns", "\xC2\xB5s", "ms", "s"};
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int places;
    if (fsvg_unit_is_time(unit, &places))
        return (fsvg_unit_steps){times, FSVG_COUNT(times), 1000, (double)fsvg_power_of_ten(places),
                                 "s"};
    if (strcmp(unit, FSVG_UNIT_BYTES) == 0)
        return (fsvg_unit_steps){sizes, FSVG_COUNT(sizes), 1024, 1, "B"};
    return (fsvg_unit_steps){.step = 1, .first = 1, .of_zero = unit};
}

static fsvg_short_text three_figures(double amount, const fsvg_unit_steps *steps)
{
    const char *const *units = steps->names;
    size_t unit = 0;
    for (; unit + 1 < steps->len && fabs(amount) >= 999.5; unit++)
        amount /= steps->step;
    double size = fabs(amount);
    if (size >= 99.95 && size < 0x1p62)
        return with_unit(fsvg_decimal_grouped((fsvg_decimal){llround(amount), 0}), units[unit]);
    bool is_whole = unit == 0 && amount == trunc(amount);
    int decimals = size < 9.995 ? 2 : 1;
    return with_unit(rounded_text(amount, is_whole ? 0 : decimals), units[unit]);
}

fsvg_short_text fsvg_quantity_text(fsvg_decimal amount, const char *unit)
{
    fsvg_unit_steps steps = fsvg_steps_of_unit(unit);
    double value = fsvg_decimal_to_double(amount);
    if (amount.digits == 0)
        return with_unit(fsvg_decimal_text(amount), steps.of_zero);
    if (steps.len > 0)
        return three_figures(value * steps.first, &steps);
    if (value == 1)
        return with_unit(fsvg_decimal_grouped(amount), fsvg_unit_singular(unit).text);
    return with_unit(fsvg_decimal_grouped(amount), unit);
}

fsvg_short_text fsvg_count_text(size_t count, const char *noun)
{
    fsvg_short_text result =
        with_unit(fsvg_decimal_grouped((fsvg_decimal){(int64_t)count, 0}), noun);
    if (count != 1)
        memcpy(result.text + strlen(result.text), "s", 2);
    return result;
}

fsvg_short_text fsvg_percent_text(int64_t part, int64_t whole, int decimals)
{
    return rounded_text(whole == 0 ? 0 : 100 * (double)part / (double)whole, decimals);
}
