/* The level below the function: the lines at which a sample's frames stood.
 *
 * Stacks hold functions, so no view has to merge lines. Beside its stack, a sample may name a path
 * of locations, outermost first, in a prefix tree of its own. The path is as much of the stack as
 * had lines: each location's frame is on the stack, in the same order. */
#ifndef FSVG_MODEL_LINES_H
#define FSVG_MODEL_LINES_H

#include "base/intern.h"
#include "model/stacks.h"

/* The empty path. */
#define FSVG_NO_LINES FSVG_ROOT

typedef struct fsvg_location {
    uint32_t frame;
    uint32_t file;       /* a string id; 0 unless the line is in another file than its frame */
    uint32_t line;       /* from 1; 0 when unknown */
    uint32_t is_inlined; /* into its caller: the two were one address. No padding, so a key */
} fsvg_location;

typedef struct fsvg_lines {
    fsvg_intern locations; /* each text is an fsvg_location; location 0 is the root's */
    fsvg_stacks paths;     /* whose `frame` column holds location ids */
} fsvg_lines;

fsvg_status fsvg_lines_init(fsvg_arena *arena, fsvg_lines *lines);
/* Finds the location, or adds it. */
fsvg_status fsvg_lines_add(fsvg_arena *arena, fsvg_lines *lines, fsvg_location location,
                           uint32_t *id);

static inline fsvg_location fsvg_lines_location(const fsvg_lines *lines, uint32_t id)
{
    fsvg_location location;
    memcpy(&location, lines->locations.texts.items[id].ptr, sizeof location);
    return location;
}

static inline bool fsvg_lines_are_empty(const fsvg_lines *lines)
{
    return lines->paths.parent.len <= 1;
}

#endif
