/* One table of a size report while it is filled, and the kinds of cell that the tables share.
 * Failures stick in the table's status. */
#ifndef FSVG_RENDER_SIZE_ROWS_H
#define FSVG_RENDER_SIZE_ROWS_H

#include "render/size/view.h"

/* It has no rows when there is nothing to say. */
typedef struct fsvg_size_section {
    const fsvg_size_view *view;
    const char *id, *title;
    const char *caption; /* may be NULL */
    fsvg_table table;    /* a row's name is its first cell */
    size_t rows, most_rows;
    size_t left_out;        /* rows past those */
    int64_t left_out_bytes; /* theirs, where rows add up */
    size_t slight;          /* changes that are only counted */
} fsvg_size_section;

typedef fsvg_status fsvg_section_filler(fsvg_size_section *section);

void fsvg_section_column(fsvg_size_section *section, const char *title, fsvg_column_kind kind,
                         bool is_optional);
/* A column of numbers named after a metric, such as "Gzip change". */
void fsvg_section_metric_column(fsvg_size_section *section, fsvg_size_metric metric,
                                const char *more, bool is_optional);
/* A column, or a cell, for each metric that is known. */
void fsvg_section_size_columns(fsvg_size_section *section);
void fsvg_section_sizes(fsvg_size_section *section, const fsvg_sizes *size);

/* Starts a row with its name, and returns that cell; NULL if the table is full. `bytes` is 0 for
 * rows that overlap. */
fsvg_table_cell *fsvg_section_row(fsvg_size_section *section, fsvg_str name, int64_t bytes);
/* Each adds a cell, which is empty for 0 or none. */
void fsvg_section_size(fsvg_size_section *section, int64_t bytes);
void fsvg_section_count(fsvg_size_section *section, size_t count);
/* "a, b and 3 more", each a link. */
void fsvg_section_routes(fsvg_size_section *section, fsvg_ids routes);
void fsvg_section_modules(fsvg_size_section *section, fsvg_ids modules);
void fsvg_section_packages(fsvg_size_section *section, fsvg_package_parts parts);

/* Goes on with a cell's list of `count` names: false once the rest have been counted instead. */
bool fsvg_section_list(fsvg_size_section *section, size_t index, size_t count, fsvg_str name,
                       const char *link);

#endif
