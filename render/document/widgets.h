/* The parts that reports are built from. Every text is escaped here. None uses a `style`
 * attribute, so bars and swatches still draw where styles are blocked.
 *
 * templates/page/page.css also has classes for markup written directly:
 *   cards    a grid of cards            muted      secondary text
 *   worse    a change for the worse     better     a change for the better
 *   pill     a small tag; with worse or better, a coloured one
 *   switch   a row of links, joined; the current one has aria-current
 *   toolbar  a row of switches          graph      the frame around an inline picture
 *   pane     hidden unless it, or something in it, is the URL's target
 *   bare     shown only where styles are blocked
 * `<details class="fold">` is a row that opens. */
#ifndef FSVG_RENDER_DOCUMENT_WIDGETS_H
#define FSVG_RENDER_DOCUMENT_WIDGETS_H

#include "base/output.h"

/* Colours are 0xRRGGBB. */
enum {
    FSVG_HTML_ACCENT = 0xE8743B,
    FSVG_HTML_NEUTRAL = 0x9A948C,
};

/* `<TAG>text</TAG>`; `attributes` is ours, such as `class="muted"`, or NULL. */
void fsvg_html_element(fsvg_output *out, const char *tag, const char *attributes, fsvg_str text);

/* A sentence that must not be missed: what is estimated, filtered or left out. */
void fsvg_html_note(fsvg_output *out, fsvg_str text);

/* A row of headline figures. `hint` may be empty. */
void fsvg_html_stats_begin(fsvg_output *out);
void fsvg_html_stat(fsvg_output *out, const char *label, fsvg_str value, fsvg_str hint);
void fsvg_html_stats_end(fsvg_output *out);

/* A part of a whole. */
typedef struct fsvg_html_share {
    fsvg_str name;
    const char *amount; /* as text; may be NULL */
    double fraction;    /* from 0 to 1 */
    uint32_t color;
} fsvg_html_share;

/* A short bar, to stand beside its number. */
void fsvg_html_bar(fsvg_output *out, double fraction, uint32_t color);
/* Shares side by side in one bar as wide as its container, each with a tooltip. */
void fsvg_html_stacked_bar(fsvg_output *out, const fsvg_html_share *shares, size_t count);
void fsvg_html_swatch(fsvg_output *out, uint32_t color);
void fsvg_html_legend(fsvg_output *out, const fsvg_html_share *shares, size_t count);

#endif
