#include "analyze/compare/blur.h"

#include "model/names/name.h"

static bool is_hex_digit(char c)
{
    return fsvg_is_digit(c) || (fsvg_to_lower(c) >= 'a' && fsvg_to_lower(c) <= 'f');
}

static size_t run_length(fsvg_str text, bool belongs(char))
{
    size_t len = 0;
    while (len < text.len && belongs(text.ptr[len]))
        len++;
    return len;
}

bool fsvg_is_lambda(fsvg_str name)
{
    static const char *const signs[] = {"ambda", "closure", "anonfun", "$_", ".func", ".gowrap"};
    for (size_t i = 0; i < FSVG_COUNT(signs); i++)
        if (fsvg_str_has(name, signs[i]))
            return true;
    return false;
}

/* The length of the serial number that a compiler gave a lambda, if one follows `before`:
 * Foo$$Lambda$14/1831932724, lambda$run$0, {lambda()#2}, {closure#0}, $_3, run.func1.2 */
static size_t serial_length(fsvg_str before, fsvg_str rest)
{
    static const char *const leads[] = {"$",       "#",    "$_",   ".func",  ".gowrap",
                                        "'lambda", ".../", "....", "Lambda/"};
    if (fsvg_str_ends(before, "<lambda_"))
        return run_length(rest, is_hex_digit);
    for (size_t i = 0; i < FSVG_COUNT(leads) && fsvg_is_digit(rest.ptr[0]); i++)
        if (fsvg_str_ends(before, leads[i]))
            return run_length(rest, fsvg_is_digit);
    return 0;
}

fsvg_status fsvg_blur(fsvg_str *whole, bool serials_too, fsvg_arena *arena, fsvg_buffer *blurred)
{
    fsvg_str name = *whole;
    blurred->len = 0;
    while (name.len > 0) {
        size_t digits = 0;
        if (fsvg_str_starts(name, "0x") &&
            (digits = run_length(fsvg_str_skip(name, 2), is_hex_digit)) > 0) {
            FSVG_TRY(fsvg_buffer_append(arena, blurred, FSVG_STR("0x")));
            digits += 2;
        } else if (serials_too) {
            digits = serial_length(fsvg_buffer_text(blurred), name);
        }
        FSVG_TRY(
            fsvg_buffer_append(arena, blurred, digits ? FSVG_STR("...") : fsvg_str_head(name, 1)));
        name = fsvg_str_skip(name, FSVG_MAX(digits, 1));
    }
    *whole = fsvg_buffer_text(blurred);
    return FSVG_OK;
}

fsvg_status fsvg_drop_line(fsvg_str *name, fsvg_arena *arena, fsvg_buffer *buffer)
{
    fsvg_name parts = fsvg_parse_name(*name);
    if (parts.line == 0 || parts.symbol.len == 0 || fsvg_str_has(parts.symbol, "anonymous"))
        return FSVG_OK;
    fsvg_str last = parts.file.len > 0 ? parts.file : parts.symbol;
    size_t end = (size_t)(last.ptr + last.len - name->ptr);
    fsvg_str rest = fsvg_str_skip(*name, end);
    while (rest.len > 1 && rest.ptr[0] == ':' && fsvg_is_digit(rest.ptr[1]))
        rest = fsvg_str_skip(rest, 1 + run_length(fsvg_str_skip(rest, 1), fsvg_is_digit));
    buffer->len = 0;
    FSVG_TRY(fsvg_buffer_append(arena, buffer, fsvg_str_head(*name, end)));
    FSVG_TRY(fsvg_buffer_append(arena, buffer, rest));
    *name = fsvg_buffer_text(buffer);
    return FSVG_OK;
}

fsvg_str fsvg_without_place(fsvg_str name)
{
    size_t end = name.len;
    for (size_t at = name.len; at-- > 0 && (fsvg_is_digit(name.ptr[at]) || name.ptr[at] == ':');)
        end = name.ptr[at] == ':' ? at : end;
    return fsvg_str_head(name, end);
}

fsvg_str fsvg_place_tail(const fsvg_frame_text *text, size_t parts)
{
    fsvg_str path = text->file.len ? text->file : text->module;
    size_t at = path.len;
    while (at > 0 && parts > 0 && !(strchr("/\\", path.ptr[at - 1]) && --parts == 0))
        at--;
    return fsvg_str_skip(path, at);
}
