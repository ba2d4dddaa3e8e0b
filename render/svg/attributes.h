/* The file of --nameattr: on each line a frame's name, then tab-separated `key=value` pairs. What
 * could run a script or load something is dropped here, with a warning. */
#ifndef FSVG_RENDER_SVG_ATTRIBUTES_H
#define FSVG_RENDER_SVG_ATTRIBUTES_H

#include "base/input.h"
#include "base/intern.h"

typedef struct fsvg_attribute {
    fsvg_str name; /* a valid XML name, once in its list */
    fsvg_str value;
} fsvg_attribute;

typedef FSVG_VEC(fsvg_attribute) fsvg_attribute_list;

typedef struct fsvg_frame_attributes {
    fsvg_str title;            /* replaces the tooltip unless empty */
    fsvg_str href;             /* empty when the frame links nowhere */
    fsvg_attribute_list group; /* id, class and g_extra */
    fsvg_attribute_list link;  /* target and a_extra */
} fsvg_frame_attributes;

/* The zero value is empty. */
typedef struct fsvg_attributes {
    fsvg_intern names;
    FSVG_VEC(fsvg_frame_attributes) by_name;
} fsvg_attributes;

/* `attributes` lives as long as `arena`. */
fsvg_status fsvg_read_attributes(fsvg_input *in, const fsvg_warnings *warnings, fsvg_arena *arena,
                                 fsvg_attributes *attributes, fsvg_error *err);
/* NULL when the name has none. */
const fsvg_frame_attributes *fsvg_find_attributes(const fsvg_attributes *attributes, fsvg_str name);

/* Undoes the five entities of XML, for text that a script escaped beforehand. The result ends in a
 * NUL and lives as long as `arena`. */
fsvg_status fsvg_decode_entities(fsvg_arena *arena, fsvg_str text, fsvg_str *decoded);

#endif
