/* Slices: borrowed bytes with a length. Letter case and white space are ASCII's, in any locale. */
#ifndef FSVG_BASE_STR_H
#define FSVG_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct fsvg_str {
    const char *ptr; /* may be NULL when `len` is 0 */
    size_t len;
} fsvg_str;

#define FSVG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FSVG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FSVG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FSVG_NOT_FOUND SIZE_MAX

#define FSVG_STR(literal) ((fsvg_str){"" literal, sizeof(literal) - 1})
/* Arguments for "%.*s": all of a slice, or as much as a message should quote. */
#define FSVG_SPREAD(s) (int)(s).len, (s).len ? (s).ptr : ""
#define FSVG_EXCERPT(s) (int)FSVG_MIN((s).len, 60), (s).len ? (s).ptr : ""

/* NULL gives the empty slice. */
static inline fsvg_str fsvg_str_of(const char *text)
{
    return text ? (fsvg_str){text, strlen(text)} : FSVG_STR("");
}

/* The first `count` bytes, or all of them. */
static inline fsvg_str fsvg_str_head(fsvg_str s, size_t count)
{
    return (fsvg_str){s.ptr, FSVG_MIN(count, s.len)};
}

/* What follows the first `count` bytes. */
static inline fsvg_str fsvg_str_skip(fsvg_str s, size_t count)
{
    count = FSVG_MIN(count, s.len);
    return count ? (fsvg_str){s.ptr + count, s.len - count} : s;
}

static inline bool fsvg_str_equal(fsvg_str a, fsvg_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool fsvg_str_is(fsvg_str s, const char *text)
{
    return fsvg_str_equal(s, fsvg_str_of(text));
}

static inline bool fsvg_str_starts(fsvg_str s, const char *prefix)
{
    return fsvg_str_is(fsvg_str_head(s, strlen(prefix)), prefix);
}

static inline bool fsvg_str_ends(fsvg_str s, const char *suffix)
{
    return s.len >= strlen(suffix) && fsvg_str_is(fsvg_str_skip(s, s.len - strlen(suffix)), suffix);
}

static inline bool fsvg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool fsvg_is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool fsvg_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool fsvg_is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static inline char fsvg_to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* Bytewise order, as memcmp gives it. */
int fsvg_str_compare(fsvg_str a, fsvg_str b);
bool fsvg_str_is_any_case(fsvg_str s, const char *text);

/* The offset of the first or last occurrence, or FSVG_NOT_FOUND. */
size_t fsvg_str_find(fsvg_str s, const char *needle);
size_t fsvg_str_find_last(fsvg_str s, const char *needle);
bool fsvg_str_has(fsvg_str s, const char *needle);
bool fsvg_str_has_any_case(fsvg_str s, const char *needle);

/* Each shortens `s` and returns true if the affix is there. */
bool fsvg_str_drop_prefix(fsvg_str *s, const char *prefix);
bool fsvg_str_drop_suffix(fsvg_str *s, const char *suffix);

fsvg_str fsvg_str_trim(fsvg_str s);
fsvg_str fsvg_str_trim_start(fsvg_str s);
fsvg_str fsvg_str_trim_end(fsvg_str s);

/* What precedes the first of any of the `stops`, or all of `s`. */
fsvg_str fsvg_str_until(fsvg_str s, const char *stops);

typedef struct fsvg_split {
    fsvg_str before, after;
    bool found;
} fsvg_split;

/* With no separator, `before` is all of `s`. */
fsvg_split fsvg_str_split(fsvg_str s, char separator);
/* With no separator, `after` is all of `s`, so that splitting at '/' gives a base name. */
fsvg_split fsvg_str_split_last(fsvg_str s, char separator);

/* Each takes the next piece off the front of `rest`, and is false once nothing is left. */
bool fsvg_str_next_field(fsvg_str *rest, char separator, fsvg_str *field);
bool fsvg_str_next_line(fsvg_str *rest, fsvg_str *line); /* without its LF or CRLF */
bool fsvg_str_next_word(fsvg_str *rest, fsvg_str *word); /* between runs of white space */

/* The whole slice must be the number, and it must fit. Hex may start with 0x. */
bool fsvg_parse_uint(fsvg_str s, uint64_t *value);
bool fsvg_parse_int(fsvg_str s, int64_t *value);
bool fsvg_parse_hex(fsvg_str s, uint64_t *value);

#endif
