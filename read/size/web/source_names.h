/* What to call the sources that maps and bundlers list. */
#ifndef FSVG_READ_SIZE_WEB_SOURCE_NAMES_H
#define FSVG_READ_SIZE_WEB_SOURCE_NAMES_H

#include "base/arena.h"

#define FSVG_UNNAMED_SOURCE "[unnamed source]"

/* The one spelling of a source, whichever map or bundler names it: no scheme, loaders or leading
 * `../`, so `webpack://shop/./src/a.js` and `../../src/a.js` are both `src/a.js`. */
fsvg_status fsvg_source_name(fsvg_arena *arena, fsvg_str written, fsvg_str *name);
/* That name after the `./` or `../` that it lost, and after a `/` unless it is relative to its map.
 * Two files may have one name, but not one place. */
fsvg_status fsvg_source_place(fsvg_arena *arena, fsvg_str written, fsvg_str *place);
fsvg_str fsvg_name_in_place(fsvg_str place);
/* `places` are distinct and relative to one folder. Where several have the same name, each is named
 * by its place instead, less the `../` that they all start with. */
fsvg_status fsvg_tell_sources_apart(fsvg_arena *arena, fsvg_strs places, fsvg_str *names);

#endif
