#include "read/size/lists/amount.h"

#include "read/profile/tables/local_number.h"

int64_t fsvg_bytes_in_unit(fsvg_str unit)
{
    static const char prefixes[] = "kmgtp";
    if (fsvg_str_is_any_case(unit, "b") || fsvg_str_is_any_case(unit, "byte") ||
        fsvg_str_is_any_case(unit, "bytes"))
        return 1;
    const char *prefix =
        unit.len > 0 ? memchr(prefixes, fsvg_to_lower(unit.ptr[0]), sizeof prefixes - 1) : NULL;
    if (!prefix)
        return 0;
    int power = (int)(prefix - prefixes) + 1;
    fsvg_str rest = fsvg_str_skip(unit, 1);
    if (rest.len == 0 || fsvg_str_is_any_case(rest, "ib"))
        return (int64_t)1 << 10 * power;
    return fsvg_str_is_any_case(rest, "b") ? fsvg_power_of_ten(3 * power) : 0;
}

static int64_t to_bytes(fsvg_decimal number, int64_t unit)
{
    int64_t one = fsvg_power_of_ten(number.scale), bytes;
    double fraction = (double)(number.digits % one) / (double)one;
    if (__builtin_mul_overflow(number.digits / one, unit, &bytes) ||
        __builtin_add_overflow(bytes, (int64_t)(fraction * (double)unit + 0.5), &bytes))
        return INT64_MAX;
    return bytes;
}

/* The last point or comma of a number, and how often that character is in it. */
static char last_mark(fsvg_str number, size_t *count)
{
    char mark = 0;
    for (size_t i = 0; i < number.len; i++) {
        if (number.ptr[i] != '.' && number.ptr[i] != ',')
            continue;
        *count = number.ptr[i] == mark ? *count + 1 : 1;
        mark = number.ptr[i];
    }
    return mark;
}

bool fsvg_parse_amount(fsvg_str text, int64_t unit, fsvg_amount *amount)
{
    uint64_t plain;
    text = fsvg_str_trim(text);
    if (unit == 1 && fsvg_parse_uint(text, &plain)) {
        *amount = (fsvg_amount){.bytes = (int64_t)FSVG_MIN(plain, INT64_MAX), .is_in_bytes = true};
        return true;
    }
    fsvg_decimal number, whole;
    fsvg_str suffix = text, again = text;
    if (!fsvg_take_local_number(&suffix, FSVG_NUMBER_DECIMAL_COMMA, &number))
        return false;
    unit = suffix.len > 0 ? fsvg_bytes_in_unit(suffix) : unit;
    if (unit == 0)
        return false;
    *amount = (fsvg_amount){.bytes = to_bytes(number, unit), .is_in_bytes = unit == 1};
    size_t count = 0;
    fsvg_str digits = fsvg_str_head(text, text.len - suffix.len);
    char mark = last_mark(digits, &count);
    bool has_exponent = fsvg_str_has(digits, "+") || fsvg_str_has(digits, "-");
    if (!has_exponent && fsvg_take_local_number(&again, FSVG_NUMBER_WHOLE, &whole) &&
        (number.scale > 0 || whole.digits != number.digits)) {
        amount->doubtful_mark = mark;
        amount->bytes_if_fraction = amount->bytes;
        amount->bytes = to_bytes(whole, unit);
        return true;
    }
    amount->decimal_mark = mark;
    if (count > 1)
        amount->decimal_mark = mark == '.' ? ',' : '.';
    amount->has_fraction = number.scale > 0;
    return true;
}
