/* The chunks of one webpack compilation, and what they say about which file loads which. */
#ifndef FSVG_READ_SIZE_BUNDLERS_WEBPACK_CHUNKS_H
#define FSVG_READ_SIZE_BUNDLERS_WEBPACK_CHUNKS_H

#include "read/size/bundlers/metadata.h"

/* An import that asks for a chunk. */
typedef struct fsvg_webpack_origin {
    uint32_t source;
    fsvg_str request;
} fsvg_webpack_origin;

typedef struct fsvg_webpack_chunk {
    fsvg_ids files, auxiliary_files;
    fsvg_ids children; /* the chunks that it, or any chunk loaded with it, imports dynamically */
    FSVG_VEC(fsvg_webpack_origin) origins;
    fsvg_metadata_inputs scripts, styles;
    size_t entry_count;
    bool is_initial;
} fsvg_webpack_chunk;

typedef struct fsvg_webpack_compilation {
    fsvg_metadata *meta;
    fsvg_json *json;
    fsvg_intern chunk_ids;
    FSVG_VEC(fsvg_webpack_chunk) chunks;
    FSVG_VEC(fsvg_ids) entries; /* the chunks of each */
    bool has_assets;
    fsvg_str name, output_path;
} fsvg_webpack_compilation;

/* Gives the metadata's files their sources, imports and workers, and adds its lazy entries. */
fsvg_status fsvg_webpack_link(fsvg_webpack_compilation *c);

#endif
