/* The numbers in a source map's `mappings`. */
#ifndef FSVG_READ_SYMBOLS_VLQ_H
#define FSVG_READ_SYMBOLS_VLQ_H

#include "base/base64.h"

/* Of base64; a table is faster than branches that cannot be predicted. */
typedef struct fsvg_vlq_digits {
    int16_t of[256];
} fsvg_vlq_digits;

static inline void fsvg_vlq_init(fsvg_vlq_digits *digits)
{
    for (size_t i = 0; i < FSVG_COUNT(digits->of); i++)
        digits->of[i] = (int16_t)fsvg_base64_digit((char)i);
}

/* Takes a segment's fields, and returns how many: 0 if it is malformed. */
static inline size_t fsvg_take_segment(const fsvg_vlq_digits *digits, fsvg_str *rest,
                                       int64_t fields[5])
{
    size_t count = 0, i = 0;
    uint64_t value = 0;
    unsigned shift = 0;
    for (; i < rest->len && rest->ptr[i] != ','; i++) {
        int digit = digits->of[(unsigned char)rest->ptr[i]];
        if (digit < 0 || count == 5 || shift > 30)
            return 0;
        value |= (uint64_t)(digit & 31) << shift;
        shift += 5;
        if (digit < 32) {
            fields[count++] = value & 1 ? -(int64_t)(value >> 1) : (int64_t)(value >> 1);
            value = shift = 0;
        }
    }
    *rest = fsvg_str_skip(*rest, i);
    return shift == 0 && (count == 1 || count >= 4) ? count : 0;
}

#endif
