/* Writes a long stretch of a graph on several threads, with the same bytes as on one. */
#ifndef FSVG_RENDER_SVG_SLICES_H
#define FSVG_RENDER_SVG_SLICES_H

#include "render/svg/drawing.h"

/* Writes one slice to `drawing->out`. It may change `drawing`, and nothing else that is shared. */
typedef fsvg_status fsvg_slice_writer(const void *context, fsvg_drawing *drawing, size_t slice);

/* Writes `count` slices in order. Only the caller's thread touches the drawing's own output. */
fsvg_status fsvg_put_slices(fsvg_drawing *drawing, size_t count, fsvg_slice_writer *write,
                            const void *context);

#endif
