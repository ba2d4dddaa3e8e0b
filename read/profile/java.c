#include "read/profile/java.h"

#include <time.h>

fsvg_str fsvg_java_stable_class(fsvg_str owner)
{
    static const char *const joints[] = {"/0x", "+0x", ".0x"};
    for (size_t i = 0; i < FSVG_COUNT(joints); i++)
        owner = fsvg_str_head(owner, fsvg_str_find(owner, joints[i]));
    size_t end = owner.len;
    while (end && fsvg_is_digit(owner.ptr[end - 1]))
        end--;
    bool has_hash =
        end && end < owner.len && (owner.ptr[end - 1] == '/' || owner.ptr[end - 1] == '.');
    return has_hash ? fsvg_str_head(owner, end - 1) : owner;
}

/* async-profiler puts a native frame's library where a Java frame has its class, and gives it a
 * descriptor that no method can have. */
static bool is_native_code(const fsvg_java_frame *java)
{
    return !java->owner.len || fsvg_str_ends(java->descriptor, ")L;") ||
           fsvg_str_is(java->type, "C++") || fsvg_str_is(java->type, "Kernel");
}

static fsvg_str mark_of(fsvg_str type, const fsvg_collapse_options *options)
{
    if ((options->kernel || options->all) && fsvg_str_is(type, "Kernel"))
        return FSVG_STR("_[k]");
    if ((options->jit || options->all) && fsvg_str_is(type, "Inlined"))
        return FSVG_STR("_[i]");
    if ((options->jit || options->all) && fsvg_str_ends(type, " compiled"))
        return FSVG_STR("_[j]");
    return FSVG_STR("");
}

fsvg_status fsvg_java_add_frame(fsvg_reader *reader, const fsvg_java_frame *java, fsvg_buffer *name,
                                fsvg_located *frame)
{
    fsvg_arena *arena = &reader->scratch;
    fsvg_frame_text text = {.file = java->file, .module = java->module};
    name->len = 0;
    if (is_native_code(java)) {
        text.module = java->owner;
    } else {
        FSVG_TRY(fsvg_buffer_append(arena, name, fsvg_java_stable_class(java->owner)));
        for (size_t i = 0; i < name->len; i++) {
            if (name->items[i] == '/')
                name->items[i] = '.';
        }
        FSVG_TRY(FSVG_PUSH(arena, *name, '.'));
    }
    FSVG_TRY(fsvg_buffer_append(arena, name, java->method));
    FSVG_TRY(fsvg_buffer_append(arena, name, mark_of(java->type, &reader->options->collapse)));
    text.name = fsvg_buffer_text(name);
    if (java->line > 0 && java->line <= INT32_MAX)
        text.line = (uint32_t)java->line;
    return fsvg_reader_locate_running(reader, text, frame);
}

/* Takes `count` digits and the one character after them. */
static bool take_number(fsvg_str *text, size_t count, int *value)
{
    uint64_t digits;
    if (text->len < count || !fsvg_parse_uint(fsvg_str_head(*text, count), &digits))
        return false;
    *value = (int)digits;
    *text = fsvg_str_skip(*text, count + 1);
    return true;
}

static bool parse_zone(fsvg_str text, int *seconds)
{
    *seconds = 0;
    if (!text.len || fsvg_str_is(text, "Z"))
        return true;
    int hours, minutes;
    fsvg_str rest = fsvg_str_skip(text, 1);
    if (!take_number(&rest, 2, &hours) || !take_number(&rest, 2, &minutes))
        return false;
    *seconds = (hours * 3600 + minutes * 60) * (text.ptr[0] == '-' ? -1 : 1);
    return true;
}

bool fsvg_java_parse_time(fsvg_str text, int64_t *time)
{
    struct tm date = {0};
    size_t minutes_end = strlen("2024-03-01T10:00");
    fsvg_str rest = fsvg_str_skip(text, minutes_end);
    if (!take_number(&text, 4, &date.tm_year) || !take_number(&text, 2, &date.tm_mon) ||
        !take_number(&text, 2, &date.tm_mday) || !take_number(&text, 2, &date.tm_hour) ||
        !take_number(&text, 2, &date.tm_min) || date.tm_year < 1900 || date.tm_year > 2200)
        return false;

    int64_t nanoseconds = 0;
    size_t length = 0;
    if (fsvg_str_drop_prefix(&rest, ":")) { /* Java leaves out seconds that are zero */
        while (length < rest.len && (fsvg_is_digit(rest.ptr[length]) || rest.ptr[length] == '.'))
            length++;
        fsvg_decimal seconds;
        if (!fsvg_parse_decimal(fsvg_str_head(rest, length), &seconds) ||
            fsvg_decimal_to_double(seconds) > 61 ||
            !fsvg_shift_digits(seconds.digits, 9 - seconds.scale, &nanoseconds))
            return false;
    }
    int zone;
    if (!parse_zone(fsvg_str_skip(rest, length), &zone))
        return false;
    date.tm_year -= 1900;
    date.tm_mon -= 1;
    *time = ((int64_t)timegm(&date) - zone) * 1000000000 + nanoseconds;
    return true;
}
