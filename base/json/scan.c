#include "base/json/scan.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <stdio.h>

uint64_t fsvg_json_offset(const fsvg_json *json)
{
    return json->window_offset + (uint64_t)(json->at - json->window);
}

void fsvg_json_stop(fsvg_json *json, fsvg_status status)
{
    if (json->status == FSVG_OK)
        json->status = status;
    json->end = json->at;
}

void fsvg_json_describe(fsvg_json *json, const char *format, ...)
{
    if (json->status == FSVG_OK && json->err) {
        char reason[FSVG_MESSAGE_SIZE];
        va_list args;
        va_start(args, format);
        (void)vsnprintf(reason, sizeof reason, format, args);
        va_end(args);
        fsvg_describe(json->err, "%s: at byte %" PRIu64 ": %s", json->name, fsvg_json_offset(json),
                      reason);
    }
    fsvg_json_stop(json, FSVG_ERR_SYNTAX);
}

void fsvg_json_expected(fsvg_json *json, const char *what)
{
    if (json->status != FSVG_OK)
        return;
    if (json->at == json->end) {
        json->was_cut = true;
        fsvg_json_describe(json, "expected %s, but the file ends here; is it cut short?", what);
        return;
    }
    fsvg_str found = {json->at, FSVG_MIN((size_t)(json->end - json->at), 24)};
    found = fsvg_str_trim_end(fsvg_str_split(found, '\n').before);
    if (json->key.len > 0)
        fsvg_json_describe(json, "expected %s after the key \"%.*s\", found `%.*s`", what,
                           FSVG_EXCERPT(json->key), FSVG_SPREAD(found));
    else
        fsvg_json_describe(json, "expected %s, found `%.*s`", what, FSVG_SPREAD(found));
}

static void move_key_out_of_window(fsvg_json *json)
{
    if (json->key.len == 0 || json->key.ptr == json->key_copy.items)
        return;
    json->key_copy.len = 0;
    if (fsvg_buffer_append(json->arena, &json->key_copy, json->key) != FSVG_OK)
        fsvg_json_stop(json, FSVG_ERR_MEMORY);
    json->key = fsvg_buffer_text(&json->key_copy);
}

/* Buffers more, keeping what follows `at` and `held`. False at the end and after a failure. */
static bool refill(fsvg_json *json)
{
    if (!json->in || json->status != FSVG_OK)
        return false;
    move_key_out_of_window(json);
    if (json->status != FSVG_OK)
        return false;
    const char *start = json->held ? json->held : json->at;
    size_t kept = (size_t)(json->end - start), position = (size_t)(json->at - start);
    fsvg_input_skip(json->in, (size_t)(start - json->window));
    json->window_offset = fsvg_input_offset(json->in);

    /* Asking for half as much again keeps the cost of a huge token linear. */
    fsvg_str bytes = fsvg_input_peek(json->in, kept + kept / 2 + 1);
    if (bytes.len == 0 || bytes.len < kept) {
        bytes = FSVG_STR("");
        position = 0;
    }
    json->window = bytes.ptr;
    json->at = bytes.ptr + position;
    json->end = bytes.ptr + bytes.len;
    json->held = json->held ? bytes.ptr : NULL;
    if (bytes.len > kept)
        return true;
    fsvg_status status = fsvg_input_status(json->in, json->err);
    if (status != FSVG_OK)
        fsvg_json_stop(json, status);
    return false;
}

int fsvg_json_pass_space(fsvg_json *json)
{
    do {
        const char *at = json->at;
        while (at < json->end && fsvg_is_space(*at))
            at++;
        json->at = at;
        if (at < json->end)
            return (unsigned char)*at;
    } while (refill(json));
    return FSVG_JSON_END;
}

/* The first quote or backslash, or `end`. Eight bytes are tested at once. */
static inline const char *find_quote_or_escape(const char *at, const char *end)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    const uint64_t ones = 0x0101010101010101u;
    for (; end - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        uint64_t quotes = word ^ (ones * '"'), escapes = word ^ (ones * '\\');
        uint64_t hits = (((quotes - ones) & ~quotes) | ((escapes - ones) & ~escapes)) & (ones << 7);
        if (hits)
            return at + __builtin_ctzll(hits) / 8;
    }
#endif
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

fsvg_str fsvg_json_take_quoted(fsvg_json *json, bool *has_escapes)
{
    *has_escapes = false;
    size_t scanned = 1;
    do {
        const char *at = find_quote_or_escape(json->at + scanned, json->end);
        while (json->end - at >= 2 && *at == '\\') {
            *has_escapes = true;
            at = find_quote_or_escape(at + 2, json->end);
        }
        scanned = (size_t)(at - json->at);
        if (at < json->end && *at == '"') {
            fsvg_str inside = {json->at + 1, scanned - 1};
            json->at = at + 1;
            return inside;
        }
    } while (refill(json));
    *has_escapes = false;
    json->at = json->end;
    fsvg_json_expected(json, "the end of a string");
    return FSVG_STR("");
}

static bool is_bare_byte(char c)
{
    char lower = fsvg_to_lower(c);
    return fsvg_is_digit(c) || (lower >= 'a' && lower <= 'z') || c == '.' || c == '-' || c == '+';
}

static bool drop_digits(fsvg_str *text)
{
    size_t count = 0;
    while (count < text->len && fsvg_is_digit(text->ptr[count]))
        count++;
    *text = fsvg_str_skip(*text, count);
    return count > 0;
}

static bool drop_either(fsvg_str *text, char a, char b)
{
    bool found = text->len > 0 && (text->ptr[0] == a || text->ptr[0] == b);
    *text = fsvg_str_skip(*text, found);
    return found;
}

static bool is_number(fsvg_str text)
{
    drop_either(&text, '-', '-');
    if (!drop_digits(&text) || (drop_either(&text, '.', '.') && !drop_digits(&text)))
        return false;
    if (drop_either(&text, 'e', 'E')) {
        drop_either(&text, '+', '-');
        return drop_digits(&text) && text.len == 0;
    }
    return text.len == 0;
}

/* Python writes the last three into traces. They are no numbers, but can be skipped. */
static bool is_literal(fsvg_str word)
{
    return fsvg_str_is(word, "null") || fsvg_str_is(word, "true") || fsvg_str_is(word, "false") ||
           fsvg_str_is(word, "NaN") || fsvg_str_is(word, "Infinity") ||
           fsvg_str_is(word, "-Infinity");
}

fsvg_str fsvg_json_take_bare(fsvg_json *json)
{
    size_t len = 0;
    do {
        while (json->at + len < json->end && is_bare_byte(json->at[len]))
            len++;
    } while (json->at + len == json->end && refill(json));
    if (json->status != FSVG_OK)
        return FSVG_STR("");

    fsvg_str word = {json->at, len};
    /* Inside a container, a last token may be the stump of a longer one. */
    if (json->at + len == json->end && json->depth > 0) {
        json->at = json->end;
    } else if (is_number(word) || is_literal(word)) {
        json->at += len;
        return word;
    }
    fsvg_json_expected(json, "a JSON value");
    return FSVG_STR("");
}

static bool take_utf16_unit(fsvg_str *rest, uint32_t *unit)
{
    uint64_t value;
    if (rest->len < 6 || !fsvg_str_starts(*rest, "\\u") || fsvg_to_lower(rest->ptr[3]) == 'x' ||
        !fsvg_parse_hex((fsvg_str){rest->ptr + 2, 4}, &value))
        return false;
    *unit = (uint32_t)value;
    *rest = fsvg_str_skip(*rest, 6);
    return true;
}

bool fsvg_json_take_code_point(fsvg_str *rest, uint32_t *code_point)
{
    if (!take_utf16_unit(rest, code_point))
        return false;
    if ((*code_point & 0xF800) != 0xD800)
        return true;
    fsvg_str after = *rest;
    uint32_t low;
    if (*code_point < 0xDC00 && take_utf16_unit(&after, &low) && (low & 0xFC00) == 0xDC00) {
        *code_point = 0x10000 + ((*code_point & 0x3FF) << 10 | (low & 0x3FF));
        *rest = after;
    } else {
        *code_point = FSVG_REPLACEMENT_CHARACTER;
    }
    return true;
}

/* Takes one escape off `rest`, and gives the number of bytes that it stands for; 0 if malformed. */
static size_t take_escape(fsvg_str *rest, char *decoded)
{
    static const char meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                       ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    uint32_t code_point;
    *decoded = meanings[(unsigned char)rest->ptr[1]];
    if (*decoded) {
        *rest = fsvg_str_skip(*rest, 2);
        return 1;
    }
    return fsvg_json_take_code_point(rest, &code_point) ? fsvg_utf8_encode(code_point, decoded) : 0;
}

fsvg_str fsvg_json_unescape(fsvg_json *json, fsvg_str quoted, fsvg_buffer *buffer)
{
    if (!json->arena)
        return quoted;
    buffer->len = 0;
    if (FSVG_RESERVE(json->arena, *buffer, quoted.len) != FSVG_OK) {
        fsvg_json_stop(json, FSVG_ERR_MEMORY);
        return FSVG_STR("");
    }
    for (fsvg_str rest = quoted; rest.len > 0;) {
        size_t count = (size_t)(find_quote_or_escape(rest.ptr, rest.ptr + rest.len) - rest.ptr);
        if (count > 0) {
            memcpy(buffer->items + buffer->len, rest.ptr, count);
            rest = fsvg_str_skip(rest, count);
        } else if ((count = take_escape(&rest, buffer->items + buffer->len)) == 0) {
            json->at = rest.ptr;
            fsvg_json_expected(json, "an escape such as \\n or \\u00e9");
            return FSVG_STR("");
        }
        buffer->len += count;
    }
    return fsvg_buffer_text(buffer);
}
