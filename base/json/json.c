#include "base/json/scan.h"

fsvg_json fsvg_json_from_text(const char *name, fsvg_str text, fsvg_arena *arena, fsvg_error *err)
{
    fsvg_str_drop_prefix(&text, "\xEF\xBB\xBF");
    const char *start = text.len > 0 ? text.ptr : "";
    return (fsvg_json){.key = FSVG_STR(""),
                       .window = start,
                       .at = start,
                       .end = start + text.len,
                       .name = name,
                       .arena = arena,
                       .err = err};
}

fsvg_json fsvg_json_from_input(fsvg_input *in, fsvg_arena *arena, fsvg_error *err)
{
    fsvg_json json = fsvg_json_from_text(fsvg_input_name(in), FSVG_STR(""), arena, err);
    json.in = in;
    return json;
}

fsvg_status fsvg_json_finish(fsvg_json *json)
{
    if (fsvg_json_next_byte(json) != FSVG_JSON_END) {
        json->key.len = 0;
        fsvg_json_expected(json, "nothing after the JSON document");
    }
    return json->status;
}

fsvg_json_type fsvg_json_peek(fsvg_json *json)
{
    int c = fsvg_json_next_byte(json);
    switch (c) {
    case '{':
        return FSVG_JSON_OBJECT;
    case '[':
        return FSVG_JSON_ARRAY;
    case '"':
        return FSVG_JSON_STRING;
    case 'n':
        return FSVG_JSON_NULL;
    case 't':
    case 'f':
        return FSVG_JSON_BOOL;
    default:
        return c == '-' || fsvg_is_digit((char)c) ? FSVG_JSON_NUMBER : FSVG_JSON_NONE;
    }
}

static bool descend(fsvg_json *json)
{
    if (json->depth == FSVG_JSON_MAX_DEPTH) {
        fsvg_json_describe(json, "JSON is nested past the limit of 100,000 levels");
        json->status = FSVG_ERR_LIMIT;
        return false;
    }
    json->at++;
    json->depth++;
    json->place = FSVG_JSON_OPENED;
    return true;
}

static void enter(fsvg_json *json, char opener, const char *what)
{
    if (fsvg_json_next_byte(json) == opener) {
        descend(json);
        return;
    }
    if (!fsvg_json_null(json))
        fsvg_json_expected(json, what);
    json->place = FSVG_JSON_OPENED_NULL;
}

void fsvg_json_object(fsvg_json *json)
{
    enter(json, '{', "an object");
}

void fsvg_json_array(fsvg_json *json)
{
    enter(json, '[', "an array");
}

/* Passes the comma before the next member, or the bracket after the last. */
static inline bool pass_separator(fsvg_json *json, char closer)
{
    int c = fsvg_json_next_byte(json);
    if (c == closer) {
        json->at++;
        json->depth--;
        json->place = FSVG_JSON_AFTER_VALUE;
        return false;
    }
    if (c == ',' && json->place == FSVG_JSON_AFTER_VALUE) {
        json->at++;
    } else if (c == FSVG_JSON_END || json->place != FSVG_JSON_OPENED) {
        fsvg_json_expected(json, closer == ']' ? "`,` or `]`" : "`,` or `}`");
        return false;
    }
    json->place = FSVG_JSON_BEFORE_VALUE;
    return true;
}

static inline bool next_member(fsvg_json *json, char closer)
{
    if (json->place == FSVG_JSON_OPENED_NULL) {
        json->place = FSVG_JSON_AFTER_VALUE;
        return false;
    }
    if (json->place == FSVG_JSON_BEFORE_VALUE)
        fsvg_json_skip(json);
    return pass_separator(json, closer);
}

static inline bool take_key(fsvg_json *json, bool is_wanted)
{
    if (fsvg_json_next_byte(json) != '"') {
        fsvg_json_expected(json, "a key in double quotes");
        return false;
    }
    bool has_escapes;
    fsvg_str key = fsvg_json_take_quoted(json, &has_escapes);
    if (is_wanted)
        json->key = has_escapes ? fsvg_json_unescape(json, key, &json->key_copy) : key;
    if (fsvg_json_next_byte(json) != ':') {
        fsvg_json_expected(json, "`:`");
        return false;
    }
    json->at++;
    return true;
}

bool fsvg_json_next_key(fsvg_json *json)
{
    return next_member(json, '}') && take_key(json, true);
}

bool fsvg_json_next_item(fsvg_json *json)
{
    return next_member(json, ']');
}

bool fsvg_json_ends_after_comma(fsvg_json *json)
{
    return fsvg_json_next_byte(json) == ']' && !pass_separator(json, ']');
}

static inline void skip_scalar(fsvg_json *json, int first)
{
    bool has_escapes;
    if (first == '"')
        fsvg_json_take_quoted(json, &has_escapes);
    else
        fsvg_json_take_bare(json);
    json->place = FSVG_JSON_AFTER_VALUE;
}

static void skip_container(fsvg_json *json)
{
    uint8_t is_object[FSVG_JSON_MAX_DEPTH / 8 + 1]; /* a bit for each level entered here */
    size_t levels = 0;
    while (json->status == FSVG_OK) {
        int c = fsvg_json_next_byte(json);
        if (c != '{' && c != '[') {
            skip_scalar(json, c);
        } else if (descend(json)) {
            unsigned outer = levels % 8 ? is_object[levels / 8] & ((1u << levels % 8) - 1) : 0;
            is_object[levels / 8] = (uint8_t)(outer | (unsigned)(c == '{') << levels % 8);
            levels++;
        }
        for (;; levels--) {
            if (levels == 0 || json->status != FSVG_OK)
                return;
            bool in_object = is_object[(levels - 1) / 8] >> (levels - 1) % 8 & 1;
            if (in_object ? pass_separator(json, '}') && take_key(json, false)
                          : pass_separator(json, ']'))
                break;
        }
    }
}

void fsvg_json_skip(fsvg_json *json)
{
    int c = fsvg_json_next_byte(json);
    if (c == '{' || c == '[')
        skip_container(json);
    else
        skip_scalar(json, c);
}

fsvg_str fsvg_json_raw(fsvg_json *json)
{
    fsvg_json_next_byte(json);
    json->held = json->at;
    fsvg_json_skip(json);
    fsvg_str raw = {json->held, json->status == FSVG_OK ? (size_t)(json->at - json->held) : 0};
    json->held = NULL;
    return raw;
}

static inline fsvg_str take_word(fsvg_json *json)
{
    json->place = FSVG_JSON_AFTER_VALUE;
    return fsvg_json_take_bare(json);
}

bool fsvg_json_null(fsvg_json *json)
{
    return fsvg_json_next_byte(json) == 'n' && take_word(json).len > 0;
}

bool fsvg_json_bool(fsvg_json *json)
{
    if (fsvg_json_peek(json) == FSVG_JSON_BOOL)
        return fsvg_str_is(take_word(json), "true");
    if (!fsvg_json_null(json))
        fsvg_json_expected(json, "true or false");
    return false;
}

fsvg_str fsvg_json_string(fsvg_json *json)
{
    if (fsvg_json_next_byte(json) != '"') {
        if (!fsvg_json_null(json))
            fsvg_json_expected(json, "a string");
        return FSVG_STR("");
    }
    bool has_escapes;
    fsvg_str text = fsvg_json_take_quoted(json, &has_escapes);
    json->place = FSVG_JSON_AFTER_VALUE;
    return has_escapes ? fsvg_json_unescape(json, text, &json->unescaped) : text;
}

fsvg_str fsvg_json_scalar(fsvg_json *json)
{
    fsvg_json_type type = fsvg_json_peek(json);
    return type == FSVG_JSON_NUMBER || type == FSVG_JSON_BOOL ? take_word(json)
                                                              : fsvg_json_string(json);
}

/* Nearly every number is a short, unsigned integer that lies wholly in the window. */
static inline bool take_plain_integer(fsvg_json *json, int64_t *value)
{
    const char *at = json->at, *limit = json->end - at > 18 ? at + 18 : json->end;
    *value = 0;
    for (; at < limit && fsvg_is_digit(*at); at++)
        *value = *value * 10 + (*at - '0');
    if (at == json->at || at == limit || (*at != ',' && *at != '}' && *at != ']' && *at != '\n'))
        return false;
    json->at = at;
    json->place = FSVG_JSON_AFTER_VALUE;
    return true;
}

fsvg_decimal fsvg_json_decimal(fsvg_json *json)
{
    fsvg_decimal value = {0};
    fsvg_json_next_byte(json);
    if (take_plain_integer(json, &value.digits))
        return value;
    if (fsvg_json_peek(json) != FSVG_JSON_NUMBER) {
        fsvg_json_expected(json, "a number");
        return (fsvg_decimal){0};
    }
    fsvg_str text = take_word(json);
    if (fsvg_parse_decimal(text, &value))
        return value;
    json->at -= text.len;
    fsvg_json_expected(json, "a number below 2^63");
    return (fsvg_decimal){0};
}

int64_t fsvg_json_int(fsvg_json *json)
{
    fsvg_decimal value = fsvg_json_decimal(json);
    if (value.scale == 0)
        return value.digits;
    if (value.digits % fsvg_power_of_ten(value.scale) == 0)
        return value.digits / fsvg_power_of_ten(value.scale);
    fsvg_json_describe(json, "expected a whole number, found %s", fsvg_decimal_text(value).text);
    return 0;
}

int64_t fsvg_json_scaled(fsvg_json *json, int places)
{
    fsvg_decimal value = fsvg_json_decimal(json);
    int64_t scaled;
    if (fsvg_shift_digits(value.digits, places - value.scale, &scaled))
        return scaled;
    fsvg_json_describe(json, "the number %s is too large", fsvg_decimal_text(value).text);
    return 0;
}
