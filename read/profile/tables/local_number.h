/* Numbers as desktop programs print them for people: 1,234.5, 1.234,5 or 1 234,5. */
#ifndef FSVG_READ_PROFILE_TABLES_LOCAL_NUMBER_H
#define FSVG_READ_PROFILE_TABLES_LOCAL_NUMBER_H

#include "base/decimal.h"

/* What one mark before three last digits means, as in 1,234 or 1.234. */
typedef enum fsvg_number_style {
    FSVG_NUMBER_WHOLE,         /* both separate thousands, and a fraction is refused */
    FSVG_NUMBER_DECIMAL_POINT, /* the comma separates thousands */
    FSVG_NUMBER_DECIMAL_COMMA, /* both start a fraction */
} fsvg_number_style;

/* Takes a number that is not negative off the front of `text`, with the spaces around it. */
bool fsvg_take_local_number(fsvg_str *text, fsvg_number_style style, fsvg_decimal *value);

/* Spreadsheets separate fields with semicolons where the comma starts a fraction. */
static inline fsvg_number_style fsvg_number_style_for(char separator)
{
    return separator == ';' ? FSVG_NUMBER_DECIMAL_COMMA : FSVG_NUMBER_DECIMAL_POINT;
}

#endif
