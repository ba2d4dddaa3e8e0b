/* The tables of a size report, filled once for the terminal, Markdown and HTML alike. */
#ifndef FSVG_RENDER_SIZE_SECTIONS_H
#define FSVG_RENDER_SIZE_SECTIONS_H

#include "render/document/table.h"
#include "render/size/report.h"

typedef enum fsvg_section_kind {
    FSVG_SECTION_BUDGETS,
    FSVG_SECTION_ROUTE_CHANGES,
    FSVG_SECTION_MODULE_CHANGES,
    FSVG_SECTION_PACKAGE_CHANGES,
    FSVG_SECTION_SOURCE_CHANGES,
    FSVG_SECTION_ROUTES,
    FSVG_SECTION_MODULES,
    FSVG_SECTION_DUPLICATES,
    FSVG_SECTION_PACKAGES,
    FSVG_SECTION_SOURCES,
    FSVG_SECTION_CONTENTS,
    FSVG_SECTION_LAZY,
    FSVG_SECTION_UNUSED,
    FSVG_SECTION_KINDS,
} fsvg_section_kind;

enum {
    FSVG_MOST_SIZE_COLUMNS = 16
};

/* Must not move once filled. It has no rows when there is nothing to say. */
typedef struct fsvg_size_section {
    const char *id, *title;
    const char *caption; /* may be NULL */
    fsvg_table table;    /* a row's name is its first cell */
    size_t rows, left_out;
    fsvg_int64s weights; /* by row, for bars beside the cells of `weight_column` */
    size_t weight_column;

    const fsvg_size_report *report;
    size_t most_rows;
    bool has_room; /* for long cells, such as chains of imports */
    fsvg_column columns[FSVG_MOST_SIZE_COLUMNS];
    fsvg_output cell; /* one being put together */
} fsvg_size_section;

fsvg_status fsvg_fill_size_section(const fsvg_size_report *report, fsvg_section_kind kind,
                                   size_t most_rows, bool has_room, fsvg_arena *arena,
                                   fsvg_size_section *section);

/* For the files that fill sections. Failures stick in the table's status. */

void fsvg_section_column(fsvg_size_section *section, const char *title, fsvg_column_kind kind,
                         bool is_optional);
/* A column, or a cell, for each metric that is known. */
void fsvg_section_size_columns(fsvg_size_section *section);
void fsvg_section_sizes(fsvg_size_section *section, const fsvg_sizes *size);
/* Starts a row with its name, unless the table is full. */
bool fsvg_section_row(fsvg_size_section *section, fsvg_str name, int64_t weight);
void fsvg_section_size(fsvg_size_section *section, int64_t bytes); /* empty for 0 */
void fsvg_section_end_cell(fsvg_size_section *section);            /* adds `cell`, and clears it */

fsvg_status fsvg_fill_budgets(fsvg_size_section *section);
fsvg_status fsvg_fill_changes(fsvg_size_section *section, fsvg_scope scope);
fsvg_status fsvg_fill_sources(fsvg_size_section *section);
fsvg_status fsvg_fill_contents(fsvg_size_section *section);

#endif
