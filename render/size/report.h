/* A size report, and the ways to write it. Text, Markdown and HTML share their sentences
 * (sentences.h) and their tables (sections.h), and differ in what they put first and fold away. */
#ifndef FSVG_RENDER_SIZE_REPORT_H
#define FSVG_RENDER_SIZE_REPORT_H

#include "analyze/size/budget.h"
#include "analyze/size/causes.h"
#include "render/svg/picture.h"

typedef struct fsvg_size_report {
    fsvg_str name; /* of what was weighed */
    const fsvg_size_summary *summary;
    fsvg_size_comparison comparison;
    fsvg_size_gates gates;
    fsvg_size_explainer *explainer; /* NULL unless there is a baseline or a breach */
    size_t top;                     /* rows in a list; 0 is each format's default */
} fsvg_size_report;

fsvg_status fsvg_write_size_json(const fsvg_size_report *report, fsvg_output *out);
fsvg_status fsvg_write_size_text(const fsvg_size_report *report, fsvg_arena *arena,
                                 fsvg_output *out);
fsvg_status fsvg_write_size_markdown(const fsvg_size_report *report, fsvg_arena *arena,
                                     fsvg_output *out);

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
