/* The syntax of a folded line. */
#include "read/profile/folded/folded.h"

enum {
    LONGEST_EXPONENT = 3
};

/* Where the digits and points that end `text` start. */
static size_t start_of_number(fsvg_str text, size_t *points)
{
    size_t start = text.len;
    while (start > 0 && (fsvg_is_digit(text.ptr[start - 1]) || text.ptr[start - 1] == '.'))
        *points += text.ptr[--start] == '.';
    return start;
}

bool fsvg_folded_split_count(fsvg_str text, fsvg_counted *parts)
{
    text = fsvg_str_trim_end(text);
    size_t points = 0, start = start_of_number(text, &points);
    if (start == 0 || start == text.len)
        return false;
    if (text.ptr[start - 1] != ' ' && points == 0) { /* perhaps an exponent */
        size_t mark = start - (text.ptr[start - 1] == '+' || text.ptr[start - 1] == '-');
        if (mark > 1 && fsvg_to_lower(text.ptr[mark - 1]) == 'e' &&
            fsvg_is_digit(text.ptr[mark - 2]) && text.len - start <= LONGEST_EXPONENT)
            start = start_of_number(fsvg_str_head(text, mark - 1), &points);
    }
    if (start == 0 || points > 1 || text.ptr[start] == '.' ||
        (text.ptr[start - 1] != ' ' && text.ptr[start - 1] != '\t'))
        return false;
    *parts = (fsvg_counted){fsvg_str_head(text, start - 1), fsvg_str_skip(text, start)};
    return true;
}

fsvg_folded_kind fsvg_folded_classify(fsvg_str text, fsvg_counted *parts)
{
    /* Joining files with `cat` leaves their byte-order marks at the start of a line. */
    if (text.len > 0 && text.ptr[0] == '\xEF')
        fsvg_str_drop_prefix(&text, "\xEF\xBB\xBF");
    if (text.len > 0 && text.ptr[0] == '#' && (text.len == 1 || fsvg_is_space(text.ptr[1])))
        return FSVG_FOLDED_IGNORED;
    if (fsvg_folded_split_count(text, parts))
        return FSVG_FOLDED_STACK;
    return fsvg_str_trim(text).len == 0 ? FSVG_FOLDED_IGNORED : FSVG_FOLDED_STRAY;
}
