/* Sizes as people and spreadsheets write them: 1234, 1,234, 1.5 MB, 4,0K. */
#ifndef FSVG_READ_SIZE_LISTS_AMOUNT_H
#define FSVG_READ_SIZE_LISTS_AMOUNT_H

#include "base/str.h"

typedef struct fsvg_amount {
    /* One mark before three last digits, as in 1,234, may separate thousands or start a fraction.
     */
    char doubtful_mark;
    int64_t bytes;             /* rounded; with a doubtful mark, if it separates thousands */
    int64_t bytes_if_fraction; /* only with a doubtful mark */
    char decimal_mark;         /* '.' or ',' if the text shows which starts fractions; else 0 */
    bool is_in_bytes;          /* as against a larger unit, in which it is probably rounded */
    bool has_unit;             /* written after it */
    bool has_fraction;
} fsvg_amount;

/* `unit` is the bytes that a number without one counts. A size too large comes out as INT64_MAX. */
bool fsvg_parse_amount(fsvg_str text, int64_t unit, fsvg_amount *amount);

/* The bytes in a unit of any letter case: kB and kilobytes are 1,000, and KiB and du's K are
 * 1,024. 0 for none. */
int64_t fsvg_bytes_in_unit(fsvg_str unit);

#endif
