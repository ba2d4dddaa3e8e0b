#include "base/str.h"

int fsvg_str_compare(fsvg_str a, fsvg_str b)
{
    size_t shared = FSVG_MIN(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool fsvg_str_is_any_case(fsvg_str s, const char *text)
{
    if (s.len != strlen(text))
        return false;
    for (size_t i = 0; i < s.len; i++) {
        if (fsvg_to_lower(s.ptr[i]) != fsvg_to_lower(text[i]))
            return false;
    }
    return true;
}

size_t fsvg_str_find(fsvg_str s, const char *needle)
{
    size_t len = strlen(needle);
    if (len == 0)
        return 0;
    /* memmem first fills a table, which costs more than searching a name does. */
    const char *found = s.len >= len ? memchr(s.ptr, *needle, s.len) : NULL;
    if (found)
        found = memmem(found, s.len - (size_t)(found - s.ptr), needle, len);
    return found ? (size_t)(found - s.ptr) : FSVG_NOT_FOUND;
}

size_t fsvg_str_find_last(fsvg_str s, const char *needle)
{
    size_t len = strlen(needle);
    if (len == 0)
        return s.len;
    for (size_t end = s.len; end >= len; end--) {
        const char *start = s.ptr + end - len;
        if (*start == *needle && memcmp(start, needle, len) == 0)
            return end - len;
    }
    return FSVG_NOT_FOUND;
}

bool fsvg_str_has(fsvg_str s, const char *needle)
{
    return fsvg_str_find(s, needle) != FSVG_NOT_FOUND;
}

static bool has_starting_with(fsvg_str s, char first, const char *rest)
{
    for (fsvg_split at = fsvg_str_split(s, first); at.found; at = fsvg_str_split(at.after, first)) {
        if (fsvg_str_is_any_case(fsvg_str_head(at.after, strlen(rest)), rest))
            return true;
    }
    return false;
}

bool fsvg_str_has_any_case(fsvg_str s, const char *needle)
{
    char lower = fsvg_to_lower(*needle);
    bool is_letter = lower >= 'a' && lower <= 'z';
    return !lower || has_starting_with(s, lower, needle + 1) ||
           (is_letter && has_starting_with(s, (char)(lower - 'a' + 'A'), needle + 1));
}

bool fsvg_str_drop_prefix(fsvg_str *s, const char *prefix)
{
    if (!fsvg_str_starts(*s, prefix))
        return false;
    *s = fsvg_str_skip(*s, strlen(prefix));
    return true;
}

bool fsvg_str_drop_suffix(fsvg_str *s, const char *suffix)
{
    if (!fsvg_str_ends(*s, suffix))
        return false;
    s->len -= strlen(suffix);
    return true;
}

fsvg_str fsvg_str_trim_start(fsvg_str s)
{
    size_t spaces = 0;
    while (spaces < s.len && fsvg_is_space(s.ptr[spaces]))
        spaces++;
    return fsvg_str_skip(s, spaces);
}

fsvg_str fsvg_str_trim_end(fsvg_str s)
{
    while (s.len > 0 && fsvg_is_space(s.ptr[s.len - 1]))
        s.len--;
    return s;
}

fsvg_str fsvg_str_trim(fsvg_str s)
{
    return fsvg_str_trim_end(fsvg_str_trim_start(s));
}

static fsvg_split split_at(fsvg_str s, size_t at)
{
    return (fsvg_split){fsvg_str_head(s, at), fsvg_str_skip(s, at + 1), true};
}

fsvg_split fsvg_str_split(fsvg_str s, char separator)
{
    const char *found = s.len ? memchr(s.ptr, separator, s.len) : NULL;
    if (!found)
        return (fsvg_split){s, fsvg_str_skip(s, s.len), false};
    return split_at(s, (size_t)(found - s.ptr));
}

fsvg_str fsvg_str_until(fsvg_str s, const char *stops)
{
    for (; *stops; stops++)
        s = fsvg_str_split(s, *stops).before;
    return s;
}

fsvg_split fsvg_str_split_last(fsvg_str s, char separator)
{
    for (size_t end = s.len; end > 0; end--) {
        if (s.ptr[end - 1] == separator)
            return split_at(s, end - 1);
    }
    return (fsvg_split){fsvg_str_head(s, 0), s, false};
}

bool fsvg_str_next_field(fsvg_str *rest, char separator, fsvg_str *field)
{
    if (rest->len == 0)
        return false;
    fsvg_split parts = fsvg_str_split(*rest, separator);
    *field = parts.before;
    *rest = parts.after;
    return true;
}

bool fsvg_str_next_line(fsvg_str *rest, fsvg_str *line)
{
    if (!fsvg_str_next_field(rest, '\n', line))
        return false;
    line->len -= line->len > 0 && line->ptr[line->len - 1] == '\r';
    return true;
}

bool fsvg_str_next_word(fsvg_str *rest, fsvg_str *word)
{
    fsvg_str text = fsvg_str_trim_start(*rest);
    size_t len = 0;
    while (len < text.len && !fsvg_is_space(text.ptr[len]))
        len++;
    *word = fsvg_str_head(text, len);
    *rest = fsvg_str_skip(text, len);
    return len > 0;
}

bool fsvg_parse_uint(fsvg_str s, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!fsvg_is_digit(s.ptr[i]) || __builtin_mul_overflow(sum, 10u, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(s.ptr[i] - '0'), &sum))
            return false;
    }
    if (s.len == 0)
        return false;
    *value = sum;
    return true;
}

bool fsvg_parse_int(fsvg_str s, int64_t *value)
{
    bool negative = fsvg_str_drop_prefix(&s, "-");
    uint64_t magnitude;
    if (!fsvg_parse_uint(s, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool fsvg_parse_hex(fsvg_str s, uint64_t *value)
{
    if (!fsvg_str_drop_prefix(&s, "0x"))
        fsvg_str_drop_prefix(&s, "0X");
    uint64_t sum = 0;
    for (size_t i = 0; i < s.len; i++) {
        char c = fsvg_to_lower(s.ptr[i]);
        if (sum >> 60 || !(fsvg_is_digit(c) || (c >= 'a' && c <= 'f')))
            return false;
        sum = sum << 4 | (unsigned)(fsvg_is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    if (s.len == 0)
        return false;
    *value = sum;
    return true;
}
