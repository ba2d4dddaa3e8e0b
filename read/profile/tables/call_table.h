/* Call trees that desktop profilers export as tables, whose columns are found by their titles. */
#ifndef FSVG_READ_PROFILE_TABLES_CALL_TABLE_H
#define FSVG_READ_PROFILE_TABLES_CALL_TABLE_H

#include "base/csv.h"
#include "read/profile/outline.h"
#include "read/profile/tables/local_number.h"

/* A column that gives a metric. Where several give the same one, the first that is there does. */
typedef struct fsvg_table_measure {
    const char *title, *metric, *unit;
    bool is_total, is_count;
    fsvg_resource resource;
} fsvg_table_measure;

typedef struct fsvg_measured_column {
    size_t index;
    const fsvg_table_measure *measure;
} fsvg_measured_column;

typedef struct fsvg_call_table {
    fsvg_reader *reader;
    fsvg_csv csv;
    fsvg_outline outline;
    size_t width;   /* the columns up to the last that has a title */
    bool is_copied; /* from the screen, which leaves the last line without an end */
    fsvg_measured_column columns[FSVG_OUTLINE_COLUMNS];
    /* Totals of the default metric, where that comes from self amounts. `measure` may be NULL. */
    fsvg_measured_column check;
    double stated_total;
} fsvg_call_table;

/* For sniffers: whether one of the first lines has a column with each of two titles. `start` need
 * only begin one. */
bool fsvg_call_table_sniff(fsvg_str head, const char *title, const char *start);

/* Reads up to the row that has a column with one of `titles`, and gives that column. */
fsvg_status fsvg_call_table_open(fsvg_call_table *table, fsvg_reader *reader,
                                 const char *const *titles, size_t count, size_t *column);
/* Call it while the header is the current row. Finding no column is an error that ends in `advice`.
 */
fsvg_status fsvg_call_table_measure(fsvg_call_table *table, const fsvg_table_measure *measures,
                                    size_t count, const char *advice);

/* Where a row's text is; FSVG_NOT_FOUND for a column that the table lacks. */
typedef struct fsvg_name_columns {
    size_t name, level, module, file;
} fsvg_name_columns;

/* Gives `row`, whose amounts are set, its depth and frame, and adds it to the outline. */
typedef fsvg_status fsvg_row_adder(fsvg_call_table *table, const fsvg_name_columns *columns,
                                   fsvg_outline_row *row);

/* Reads the rows. Numbers may carry their units, as `1.5 s` and `2 MB` do. A row that is cut short,
 * or whose numbers cannot be read, is a stray. Rows that fall short of their total get a caveat. */
fsvg_status fsvg_call_table_read(fsvg_call_table *table, const fsvg_name_columns *columns,
                                 fsvg_row_adder *add);

#endif
