#include "read/signature.h"

bool fsvg_holds_at(fsvg_str head, size_t offset, fsvg_str bytes)
{
    return fsvg_str_equal(fsvg_str_head(fsvg_str_skip(head, offset), bytes.len), bytes);
}

/* A 0 in the shape stands for any digit. */
static bool starts_in_shape(fsvg_str text, const char *shape)
{
    size_t at = 0;
    while (shape[at] && at < text.len &&
           (shape[at] == '0' ? fsvg_is_digit(text.ptr[at]) : text.ptr[at] == shape[at]))
        at++;
    return !shape[at];
}

bool fsvg_starts_with_time(fsvg_str line)
{
    static const char *const shapes[] = {"0000-00-00", "0000/00/00", "00:00:00"};
    fsvg_str word;
    /* syslog has a month and a day first, and other logs a level. */
    line = fsvg_str_split(fsvg_str_head(line, 40), ';').before;
    for (int words = 0; words < 3 && fsvg_str_next_word(&line, &word); words++) {
        fsvg_str_drop_prefix(&word, "[");
        for (size_t i = 0; i < FSVG_COUNT(shapes); i++)
            if (starts_in_shape(word, shapes[i]))
                return true;
    }
    return false;
}

bool fsvg_is_listed_symbol(fsvg_str line)
{
    fsvg_str word;
    uint64_t number;
    size_t numbers = 0;
    while (fsvg_str_next_word(&line, &word) && word.len >= 8 && fsvg_parse_hex(word, &number))
        numbers++;
    return numbers > 0 && line.len > 0 && word.len == 1;
}

const char *fsvg_signature_advice(fsvg_str head, const fsvg_signature *signatures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (fsvg_holds_at(head, signatures[i].offset, signatures[i].bytes))
            return signatures[i].advice;
    }
    return NULL;
}
