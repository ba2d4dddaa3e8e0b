#include "read/profile/json_reader.h"

#include <inttypes.h>
#include <stdio.h>

fsvg_status fsvg_reader_damage(fsvg_reader *reader, const char *format, ...)
{
    char damage[FSVG_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(damage, sizeof damage, format, args);
    va_end(args);
    return reader->options->strict ? fsvg_malformed(reader, "%s", damage)
                                   : fsvg_reader_caveat(reader, "%s", damage);
}

fsvg_status fsvg_json_copy(fsvg_json *json, fsvg_str *copy)
{
    return fsvg_arena_copy(json->arena, fsvg_json_scalar(json), copy);
}

fsvg_status fsvg_json_keep(fsvg_json *json, fsvg_buffer *buffer)
{
    buffer->len = 0;
    return fsvg_buffer_append(json->arena, buffer, fsvg_json_scalar(json));
}

fsvg_status fsvg_json_defer(fsvg_json *json, fsvg_json *later)
{
    fsvg_str copy;
    FSVG_TRY(fsvg_arena_copy(json->arena, fsvg_json_raw(json), &copy));
    *later = fsvg_json_from_text(json->name, copy, json->arena, json->err);
    later->window_offset = fsvg_json_offset(json) - copy.len;
    return json->status;
}

fsvg_status fsvg_json_strings(fsvg_json *json, fsvg_strs *strings)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        fsvg_str text;
        FSVG_TRY(fsvg_json_copy(json, &text));
        FSVG_TRY(FSVG_PUSH(json->arena, *strings, text));
    }
    return json->status;
}

fsvg_status fsvg_json_ints(fsvg_json *json, fsvg_int64s *numbers)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);)
        FSVG_TRY(FSVG_PUSH(json->arena, *numbers, fsvg_json_int(json)));
    return json->status;
}

uint32_t fsvg_json_index(fsvg_json *json)
{
    int64_t index = fsvg_json_int(json);
    if (index >= 0 && index < FSVG_NONE)
        return (uint32_t)index;
    fsvg_json_describe(json, "expected an index or an id, found %" PRId64, index);
    return 0;
}

uint32_t fsvg_json_line(fsvg_json *json, int first)
{
    if (fsvg_json_peek(json) != FSVG_JSON_NUMBER)
        return 0;
    int64_t line;
    if (!fsvg_parse_int(fsvg_json_scalar(json), &line) || line < first || line >= INT32_MAX)
        return 0;
    return (uint32_t)(line - first + 1);
}

fsvg_decimal fsvg_decimal_reduced(int64_t digits, int scale)
{
    for (; scale > 0 && digits % 10 == 0; scale--)
        digits /= 10;
    return (fsvg_decimal){digits, scale};
}
