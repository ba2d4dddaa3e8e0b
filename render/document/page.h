/* The shell that every HTML report shares: head, policy, look and script-free tabs. What goes
 * inside a tab is in render/document/widgets.h. Without any style, as under Jenkins' policy, the
 * tabs become a table of contents and their sections follow one another.
 *
 *     fsvg_page_begin(&page);
 *     fsvg_page_tab_begin(&page, 0); ... fsvg_page_tab_end(&page);
 *     fsvg_page_end(&page);
 */
#ifndef FSVG_RENDER_DOCUMENT_PAGE_H
#define FSVG_RENDER_DOCUMENT_PAGE_H

#include "base/output.h"
#include "model/embedding.h"
#include "render/svg/picture.h"

/* A tab is open while it, or anything in it, is the URL's target. */
typedef struct fsvg_tab {
    const char *id;    /* ours, never from the input: `#id` links to the tab */
    const char *title; /* plain text */
    size_t badge;      /* a count beside the title, unless 0 */
} fsvg_tab;

typedef struct fsvg_page {
    fsvg_output *out;
    const fsvg_picture *picture; /* for --theme */
    const char *kind;            /* "profile report" or "size report" */
    fsvg_str title, subtitle;    /* plain text */
    const fsvg_tab *tabs;
    size_t tab_count;
    size_t home; /* the tab that is open at first */

    const fsvg_str *styles; /* stylesheets to follow templates/page/page.css */
    size_t style_count;
    /* For --css: all styles go to `sheet`, and the page links to `sheet_url`. Otherwise NULL. */
    fsvg_output *sheet;
    const char *sheet_url;

    const fsvg_str
        *scripts; /* joined into one module, which replaces the tabs; 0 forbids scripts */
    size_t script_count;
} fsvg_page;

void fsvg_page_begin(const fsvg_page *page);
void fsvg_page_end(const fsvg_page *page);

void fsvg_page_tab_begin(const fsvg_page *page, size_t tab);
void fsvg_page_tab_end(const fsvg_page *page);

#endif
