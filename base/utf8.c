#include "base/utf8.h"

#include <utf8proc.h>

uint32_t fsvg_utf8_next_beyond_ascii(fsvg_str *rest)
{
    utf8proc_int32_t code_point;
    utf8proc_ssize_t len = utf8proc_iterate((const utf8proc_uint8_t *)rest->ptr,
                                            (utf8proc_ssize_t)FSVG_MIN(rest->len, 4), &code_point);
    *rest = fsvg_str_skip(*rest, len > 0 ? (size_t)len : 1);
    return len > 0 ? (uint32_t)code_point : FSVG_REPLACEMENT_CHARACTER;
}

size_t fsvg_utf8_encode(uint32_t code_point, char bytes[4])
{
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)code_point, (utf8proc_uint8_t *)bytes);
}

fsvg_str fsvg_utf8_head(fsvg_str text, size_t most)
{
    while (most < text.len && most > 0 && (text.ptr[most] & 0xC0) == 0x80)
        most--;
    return fsvg_str_head(text, most);
}

size_t fsvg_code_point_columns(uint32_t code_point)
{
    return code_point < 0x80 ? 1 : (size_t)utf8proc_charwidth((utf8proc_int32_t)code_point);
}

bool fsvg_code_point_is_blank(uint32_t code_point)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code_point);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF;
}
