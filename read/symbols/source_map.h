/* Source maps (ECMA-426), plain or indexed: which source each byte of a file came from. */
#ifndef FSVG_READ_SYMBOLS_SOURCE_MAP_H
#define FSVG_READ_SYMBOLS_SOURCE_MAP_H

#include "base/input.h"
#include "model/bundle.h"

typedef struct fsvg_map_section {
    int64_t line, column; /* where it starts in the file */
    fsvg_str mappings;
    fsvg_strs sources; /* as fsvg_source_name spells them */
    fsvg_strs places;  /* as fsvg_source_place does */
    fsvg_strs names;
    fsvg_int64s lengths; /* roughly, of their embedded texts; there may be fewer, or none */
} fsvg_map_section;

/* A plain map is one section. */
typedef struct fsvg_source_map {
    bool has_names;
    FSVG_VEC(fsvg_map_section) sections;
} fsvg_source_map;

/* Streams past the embedded sources. `map` lives as long as `arena`. */
fsvg_status fsvg_read_source_map(fsvg_input *in, fsvg_arena *arena, fsvg_source_map *map,
                                 fsvg_error *err);
/* The same with the sections' `names`, which sizes do not need. */
fsvg_status fsvg_read_named_source_map(fsvg_input *in, fsvg_arena *arena, fsvg_source_map *map,
                                       fsvg_error *err);

/* Text that one mapping claims, although it is too long to be one token of that source. */
typedef struct fsvg_long_run {
    uint64_t bytes; /* in all such runs of the source with the most; 0 when there are none */
    uint32_t source;
} fsvg_long_run;

/* Gives an empty module its sources, named by their places, and runs. A mapping owns the text up to
 * the next one or to the end of its line; all other text is FSVG_UNMAPPED. Fails if the mappings
 * are malformed, or point past the text. */
fsvg_status fsvg_apply_source_map(const fsvg_source_map *map, fsvg_str text, fsvg_arena *arena,
                                  fsvg_module *module, fsvg_long_run *suspect, fsvg_error *err);

#endif
