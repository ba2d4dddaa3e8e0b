#include "read/size/lists/amount.h"

#include "read/profile/tables/local_number.h"

int64_t fsvg_bytes_in_unit(fsvg_str unit)
{
    /* As du has them, a letter alone is a power of 1,024. */
    static const char *const prefixes[][4] = {
        {"k", "kilo", "ki", "kibi"}, {"m", "mega", "mi", "mebi"}, {"g", "giga", "gi", "gibi"},
        {"t", "tera", "ti", "tebi"}, {"p", "peta", "pi", "pebi"},
    };
    static const char *const endings[] = {"bytes", "byte", "b"};
    fsvg_str prefix = unit;
    for (size_t i = 0; i < FSVG_COUNT(endings) && prefix.len == unit.len; i++) {
        size_t start = unit.len - FSVG_MIN(unit.len, strlen(endings[i]));
        if (fsvg_str_is_any_case(fsvg_str_skip(unit, start), endings[i]))
            prefix.len = start;
    }
    bool says_bytes = prefix.len < unit.len;
    if (prefix.len == 0)
        return says_bytes;
    for (int power = 1; power <= (int)FSVG_COUNT(prefixes); power++)
        for (size_t i = 0; i < (says_bytes ? FSVG_COUNT(*prefixes) : 1); i++)
            if (fsvg_str_is_any_case(prefix, prefixes[power - 1][i]))
                return says_bytes && i < 2 ? fsvg_power_of_ten(3 * power)
                                           : (int64_t)1 << 10 * power;
    return 0;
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
    *amount = (fsvg_amount){
        .bytes = to_bytes(number, unit), .is_in_bytes = unit == 1, .has_unit = suffix.len > 0};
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
