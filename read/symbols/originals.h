/* A source map as a table, to look up where a position in a built script came from. */
#ifndef FSVG_READ_SYMBOLS_ORIGINALS_H
#define FSVG_READ_SYMBOLS_ORIGINALS_H

#include "base/input.h"
#include "base/map.h"

/* Lines and columns count from 0, and columns in UTF-16 units. */
typedef struct fsvg_mapping {
    uint32_t line, column;
    uint32_t source, name; /* indices; each may be FSVG_NONE */
    uint32_t source_line, source_column;
} fsvg_mapping;

typedef struct fsvg_originals {
    FSVG_VEC(fsvg_mapping) mappings; /* by position */
    fsvg_strs sources, names;
} fsvg_originals;

/* The table lives as long as `arena`. */
fsvg_status fsvg_read_originals(fsvg_input *in, fsvg_arena *arena, fsvg_originals *originals,
                                fsvg_error *err);

/* How many mappings start before this position. */
size_t fsvg_mappings_before(const fsvg_originals *originals, uint32_t line, uint64_t column);

/* The mapping that covers this position; NULL if there is none, or it has no source. */
const fsvg_mapping *fsvg_find_mapping(const fsvg_originals *originals, uint32_t line,
                                      uint32_t column);
/* The same for a whole line: NULL too if it came from several. */
const fsvg_mapping *fsvg_find_line_mapping(const fsvg_originals *originals, uint32_t line);

#endif
