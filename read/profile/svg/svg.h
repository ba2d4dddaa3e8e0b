/* Flame graphs of other tools, whose frames are only boxes with tooltips. */
#ifndef FSVG_READ_PROFILE_SVG_SVG_H
#define FSVG_READ_PROFILE_SVG_SVG_H

#include "base/xml.h"
#include "read/reader.h"

typedef struct fsvg_svg_box {
    double left, right, y;
    fsvg_decimal total, own; /* `own` shrinks as children are found */
    double change;           /* in a differential graph: of the frame itself, in percent of all */
    uint32_t frame, stack, parent; /* the last is an index */
    double claimed;                /* by its children, as their tooltips have it */
    bool is_root;
} fsvg_svg_box;

/* Set `reader`; leave the rest zero. */
typedef struct fsvg_svg_boxes {
    fsvg_reader *reader;
    FSVG_VEC(fsvg_svg_box) list;
    fsvg_svg_box next; /* what the open group has said so far */
    bool has_title, has_rect, is_diff;
    size_t untitled; /* frames whose tooltip has no count */
    fsvg_str unit;
} fsvg_svg_boxes;

fsvg_status fsvg_svg_boxes_open(fsvg_svg_boxes *boxes, const fsvg_element *element);
fsvg_status fsvg_svg_boxes_close(fsvg_svg_boxes *boxes, fsvg_str name, fsvg_str text);
/* Finds each box's parent, and records the stacks. */
fsvg_status fsvg_svg_boxes_record(fsvg_svg_boxes *boxes);

/* Adds the metric of a picture that shows only its unit. */
fsvg_status fsvg_svg_add_metric(fsvg_profile *profile, fsvg_str unit, uint32_t *metric);

#endif
