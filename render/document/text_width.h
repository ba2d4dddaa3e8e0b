/* How many columns of a terminal a text takes, once it has been escaped. */
#ifndef FSVG_RENDER_DOCUMENT_TEXT_WIDTH_H
#define FSVG_RENDER_DOCUMENT_TEXT_WIDTH_H

#include "base/str.h"

size_t fsvg_terminal_width(fsvg_str text);
/* The longest start, or end, of `text` that takes at most `width` columns. */
fsvg_str fsvg_terminal_head(fsvg_str text, size_t width);
fsvg_str fsvg_terminal_tail(fsvg_str text, size_t width);

#endif
