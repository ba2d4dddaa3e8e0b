/* Call trees that are written out as a row for each node, depth first, with a depth or an indent.
 */
#ifndef FSVG_READ_PROFILE_OUTLINE_H
#define FSVG_READ_PROFILE_OUTLINE_H

#include "read/reader.h"

enum {
    FSVG_OUTLINE_COLUMNS = 6
};

/* What a row's amount in one column means. */
typedef struct fsvg_outline_column {
    uint32_t metric;
    bool is_total; /* it includes the rows below; where those are larger, as rounded ones can be,
                      the row keeps nothing of its own */
    fsvg_side side;
} fsvg_outline_column;

typedef struct fsvg_outline_row {
    size_t depth;
    uint32_t frame;    /* FSVG_NONE for a heading that is not a function */
    uint32_t location; /* 0 when no line is kept */
    uint32_t labels;   /* FSVG_NO_LABELS takes the parent's */
    fsvg_decimal amounts[FSVG_OUTLINE_COLUMNS];
} fsvg_outline_row;

typedef struct fsvg_outline_node {
    fsvg_outline_row row; /* totals shrink as children arrive */
    fsvg_sample sample;
} fsvg_outline_node;

/* Set `reader`; leave the rest zero. */
typedef struct fsvg_outline {
    fsvg_reader *reader;
    fsvg_outline_column columns[FSVG_OUTLINE_COLUMNS];
    size_t column_count;
    FSVG_VEC(fsvg_outline_node) path; /* the last row, after its ancestors */
} fsvg_outline;

/* Adds the next column, and its metric. The first is the default. */
fsvg_status fsvg_outline_column_add(fsvg_outline *outline, const char *metric, const char *unit,
                                    fsvg_meaning meaning, bool is_total);
/* The row's parent is the nearest row before it that is less deep. Amounts are not negative. */
fsvg_status fsvg_outline_add(fsvg_outline *outline, const fsvg_outline_row *row);
fsvg_status fsvg_outline_finish(fsvg_outline *outline);

/* `whole` less `part`, or 0 if that is more. Neither is negative. */
fsvg_decimal fsvg_decimal_remainder(fsvg_decimal whole, fsvg_decimal part);

#endif
