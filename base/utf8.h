/* UTF-8, one code point at a time: the one file in front of utf8proc. */
#ifndef FSVG_BASE_UTF8_H
#define FSVG_BASE_UTF8_H

#include "base/str.h"

#define FSVG_REPLACEMENT_CHARACTER 0xFFFDu

uint32_t fsvg_utf8_next_beyond_ascii(fsvg_str *rest);

/* Takes one code point off the front of a slice that is not empty. An invalid byte is taken alone
 * and reads as U+FFFD. */
static inline uint32_t fsvg_utf8_next(fsvg_str *rest)
{
    if ((unsigned char)rest->ptr[0] >= 0x80)
        return fsvg_utf8_next_beyond_ascii(rest);
    rest->len--;
    return (unsigned char)*rest->ptr++;
}

/* Returns the length, 1 to 4, or 0 past U+10FFFF. */
size_t fsvg_utf8_encode(uint32_t code_point, char bytes[4]);
/* At most `most` bytes, ending where a code point does. */
fsvg_str fsvg_utf8_head(fsvg_str text, size_t most);

/* What a terminal gives it, in any locale: 0, 1 or 2. */
size_t fsvg_code_point_columns(uint32_t code_point);
/* A space, a separator, or a control or format character. */
bool fsvg_code_point_is_blank(uint32_t code_point);

#endif
