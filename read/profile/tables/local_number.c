#include "read/profile/tables/local_number.h"

enum {
    MAX_RUNS = 8
};

/* Runs of digits, each after the mark that joins it to the one before. */
typedef struct digit_runs {
    fsvg_str digits[MAX_RUNS];
    char marks[MAX_RUNS];
    size_t count;
} digit_runs;

static bool drop_space(fsvg_str *text)
{
    static const char *const spaces[] = {" ", "\u00a0", "\u2007", "\u2009", "\u202f"};
    for (size_t i = 0; i < FSVG_COUNT(spaces); i++) {
        if (fsvg_str_drop_prefix(text, spaces[i]))
            return true;
    }
    return false;
}

static void drop_spaces(fsvg_str *text)
{
    while (drop_space(text)) {
    }
}

static fsvg_str leading_digits(fsvg_str text)
{
    size_t length = 0;
    while (length < text.len && fsvg_is_digit(text.ptr[length]))
        length++;
    return fsvg_str_head(text, length);
}

static digit_runs take_runs(fsvg_str *text)
{
    digit_runs runs = {0};
    fsvg_str rest = *text;
    for (char mark = 0; runs.count < MAX_RUNS;) {
        fsvg_str digits = leading_digits(rest);
        if (!digits.len || (mark == ' ' && digits.len != 3))
            break;
        runs.marks[runs.count] = mark;
        runs.digits[runs.count++] = digits;
        *text = rest = fsvg_str_skip(rest, digits.len);
        if (fsvg_str_drop_prefix(&rest, "."))
            mark = '.';
        else if (fsvg_str_drop_prefix(&rest, ","))
            mark = ',';
        else if (drop_space(&rest) || fsvg_str_drop_prefix(&rest, "'") ||
                 fsvg_str_drop_prefix(&rest, "\u2019"))
            mark = ' ';
    }
    return runs;
}

static bool ends_in_fraction(const digit_runs *runs, fsvg_number_style style)
{
    size_t last = runs->count - 1;
    char mark = runs->marks[last];
    if (mark != '.' && mark != ',')
        return false;
    if (last > 1)
        return mark != runs->marks[1];
    if (runs->digits[1].len != 3 || runs->digits[0].len > 3 || runs->digits[0].ptr[0] == '0')
        return true;
    return style == FSVG_NUMBER_DECIMAL_COMMA ||
           (style == FSVG_NUMBER_DECIMAL_POINT && mark == '.');
}

/* Spreadsheets write very small and very large numbers as 1E-05. */
static fsvg_str take_exponent(fsvg_str *text)
{
    if (text->len < 3 || fsvg_to_lower(text->ptr[0]) != 'e' ||
        (text->ptr[1] != '-' && text->ptr[1] != '+'))
        return FSVG_STR("");
    fsvg_str exponent = fsvg_str_head(*text, 2 + leading_digits(fsvg_str_skip(*text, 2)).len);
    *text = fsvg_str_skip(*text, exponent.len);
    return exponent;
}

static bool append(fsvg_short_text *plain, size_t *length, fsvg_str text)
{
    if (text.len > sizeof plain->text - *length)
        return false;
    memcpy(plain->text + *length, text.ptr, text.len);
    *length += text.len;
    return true;
}

bool fsvg_take_local_number(fsvg_str *text, fsvg_number_style style, fsvg_decimal *value)
{
    drop_spaces(text);
    digit_runs runs = take_runs(text);
    if (!runs.count)
        return false;
    size_t whole_runs = runs.count - ends_in_fraction(&runs, style), length = 0;
    fsvg_short_text plain;
    for (size_t i = 0; i < runs.count; i++) {
        bool is_fraction = i == whole_runs;
        if ((i && !is_fraction && runs.digits[i].len != 3) ||
            (is_fraction && !append(&plain, &length, FSVG_STR("."))) ||
            !append(&plain, &length, runs.digits[i]))
            return false;
    }
    if (!append(&plain, &length, take_exponent(text)) ||
        !fsvg_parse_decimal((fsvg_str){plain.text, length}, value))
        return false;
    drop_spaces(text);
    while (value->scale && value->digits % 10 == 0)
        *value = (fsvg_decimal){value->digits / 10, value->scale - 1};
    return style != FSVG_NUMBER_WHOLE || value->scale == 0;
}
