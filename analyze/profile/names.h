/* Taking apart the names that profilers give to functions. */
#ifndef FSVG_ANALYZE_PROFILE_NAMES_H
#define FSVG_ANALYZE_PROFILE_NAMES_H

#include "base/arena.h"
#include "base/str.h"

/* Formats that carry only names write the location into them, each in its own way. `before` is the
 * function and `after` its file or library, without any line; both borrow from `name`. */
fsvg_split fsvg_split_location(fsvg_str name);

/* The name at a length that a sentence can bear. It ends in a NUL, and lives as long as `arena`. */
fsvg_status fsvg_shorten_name(fsvg_str name, fsvg_arena *arena, fsvg_str *shortened);

#endif
