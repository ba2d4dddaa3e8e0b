/* A size report, and the ways to write it. */
#ifndef FSVG_RENDER_SIZE_REPORT_H
#define FSVG_RENDER_SIZE_REPORT_H

#include "analyze/size/budget.h"
#include "render/svg/picture.h"

typedef struct fsvg_size_report {
    fsvg_str name; /* of what was weighed */
    const fsvg_size_summary *summary;
    fsvg_size_comparison comparison;
    bool has_baseline;
    fsvg_size_gates gates;
    size_t top; /* rows in a list; 0 is each format's default */
} fsvg_size_report;

fsvg_status fsvg_write_size_json(const fsvg_size_report *report, fsvg_output *out);
fsvg_status fsvg_write_size_prose(const fsvg_size_report *report, bool is_markdown,
                                  fsvg_arena *arena, fsvg_output *out);

typedef struct fsvg_size_page {
    const fsvg_picture *picture;
    size_t detail; /* percent of the usual cells, maps and rows */
    /* For --css: all styles go to `sheet`, and the page links to `sheet_url`. Otherwise NULL. */
    fsvg_output *sheet;
    const char *sheet_url;
} fsvg_size_page;

fsvg_status fsvg_write_size_page(const fsvg_size_report *report, const fsvg_size_page *page,
                                 fsvg_arena *arena, fsvg_output *out, fsvg_error *err);

#endif
