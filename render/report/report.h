/* The report of a profile or a comparison. It has two layers: the tabs, which need no script, and
 * the archive, from which templates/report/ draws them again at any detail. */
#ifndef FSVG_RENDER_REPORT_REPORT_H
#define FSVG_RENDER_REPORT_REPORT_H

#include "render/answer.h"
#include "render/document/page.h"

/* A further tab, which comes first and is open at first. It shows the same with scripts and
 * without. */
typedef struct fsvg_report_extra {
    const char *id, *title; /* `#id` links to the tab; `#flame` links to the flame graph */
    fsvg_str html;          /* finished markup: see render/document/widgets.h */
    fsvg_str css;
} fsvg_report_extra;

typedef struct fsvg_report {
    const fsvg_profile *profile;
    const fsvg_picture *picture;
    const fsvg_report_extra *extra; /* may be NULL */
    const char *app;                /* --app, for the commands that the page offers; may be NULL */
    bool opens_on_lines;            /* the user named functions to list */
    /* Makes the answer, on any thread, while the profile is being packed. */
    fsvg_status (*answer)(void *context, const fsvg_profile *profile, fsvg_answer *answer);
    void *context;
    /* For --css: receives every style, and the page links to `sheet_url`. Otherwise NULL. */
    fsvg_output *sheet;
    const char *sheet_url;
    size_t jobs;
    const fsvg_warnings *warnings;
} fsvg_report;

/* Keeps to `picture->max_bytes`, or fails having written nothing. `answer` must describe its
 * failures in `err` too. */
fsvg_status fsvg_render_report(const fsvg_report *report, fsvg_output *out, fsvg_error *err);

#endif
