#include "analyze/profile/measure.h"

#include "model/quantity.h"

#include <stdio.h>
#include <stdlib.h>

__extension__ typedef __int128 wide;

fsvg_decimal fsvg_measure_amount(const fsvg_measure *measure, int64_t weight)
{
    fsvg_decimal amount = {weight, measure->scale}, factor;
    if (measure->factor == 0)
        return amount;
    const fsvg_decimal too_large = {weight < 0 ? -INT64_MAX : INT64_MAX, 0};
    if (!fsvg_decimal_from_double(measure->factor, &factor) ||
        fsvg_decimal_to_double(factor) != measure->factor)
        return fsvg_decimal_from_double(fsvg_decimal_to_double(amount) * measure->factor, &amount)
                   ? amount
                   : too_large;

    wide product = (wide)llabs(weight) * factor.digits, divisor = 1;
    int scale = amount.scale + factor.scale;
    for (; scale > FSVG_MAX_SCALE || (scale > 0 && product / divisor >= INT64_MAX); scale--)
        divisor *= 10;
    product = (product + divisor / 2) / divisor;
    if (product > INT64_MAX)
        return too_large;
    return (fsvg_decimal){(int64_t)(weight < 0 ? -product : product), scale};
}

fsvg_short_text fsvg_measure_text(const fsvg_measure *measure, int64_t weight, bool with_count_unit)
{
    int places;
    bool is_count =
        !fsvg_unit_is_time(measure->unit, &places) && strcmp(measure->unit, FSVG_UNIT_BYTES) != 0;
    fsvg_decimal amount = fsvg_measure_amount(measure, weight);
    return fsvg_quantity_text(amount, is_count && !with_count_unit ? "" : measure->unit);
}

static const char *sign_of(int64_t change)
{
    return change > 0 ? "+" : change < 0 ? "-" : "";
}

fsvg_short_text fsvg_measure_change(const fsvg_measure *measure, int64_t change,
                                    bool with_count_unit)
{
    fsvg_short_text result;
    snprintf(result.text, sizeof result.text, "%s%.90s", sign_of(change),
             fsvg_measure_text(measure, llabs(change), with_count_unit).text);
    return result;
}

fsvg_short_text fsvg_percent_change(int64_t change, int64_t whole)
{
    fsvg_short_text result = {"new"};
    if (whole != 0 || change == 0)
        snprintf(result.text, sizeof result.text, "%s%.90s%%", sign_of(change),
                 fsvg_percent_text(llabs(change), whole, 1).text);
    return result;
}
