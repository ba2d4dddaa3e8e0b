/* Which module of an earlier build each module of a later one continues. */
#ifndef FSVG_ANALYZE_SIZE_PAIRING_H
#define FSVG_ANALYZE_SIZE_PAIRING_H

#include "model/bundle.h"

/* Pairs modules by name, and those whose hashed names differ by the sources that they share.
 * `earlier` gets an id, or FSVG_NONE, for each later module. */
fsvg_status fsvg_pair_modules(const fsvg_bundle *before, const fsvg_bundle *after,
                              uint32_t *earlier);

/* Appends what a source is known by from build to build: its path, less any version. */
fsvg_status fsvg_append_source_key(fsvg_str path, fsvg_arena *arena, fsvg_buffer *key);
fsvg_status fsvg_append_without_hash(fsvg_str name, fsvg_arena *arena, fsvg_buffer *key);

#endif
