/* Names and paths without the parts that an edit, a rebuild or another checkout changes. */
#ifndef FSVG_ANALYZE_COMPARE_BLUR_H
#define FSVG_ANALYZE_COMPARE_BLUR_H

#include "model/frames.h"

enum {
    FSVG_LONGEST_TAIL = 3 /* parts of a path that are worth comparing */
};

/* Whether a compiler made the name, and so may have put a serial number in it. */
bool fsvg_is_lambda(fsvg_str name);
/* Puts dots for the name's addresses, and perhaps its serial numbers, in `blurred`. */
fsvg_status fsvg_blur(fsvg_str *whole, bool serials_too, fsvg_arena *arena, fsvg_buffer *blurred);

/* `run (app.py:12)` becomes `run (app.py)`, in `buffer`: a profiler writes the line that was
 * running, and any edit above it changes that. An anonymous function has only its line, and keeps
 * it. */
fsvg_status fsvg_drop_line(fsvg_str *name, fsvg_arena *arena, fsvg_buffer *buffer);

/* `<lambda>:12` or `(anonymous) app.js:4:10` without the closing numbers. */
fsvg_str fsvg_without_place(fsvg_str name);

/* The last `parts` of the frame's file, or else of its module. */
fsvg_str fsvg_place_tail(const fsvg_frame_text *text, size_t parts);

#endif
