/* One chunk of a flight recording. A chunk describes its own types, so values are reached by the
 * names of their fields, and nothing depends on one JDK's layout. */
#ifndef FSVG_READ_PROFILE_JFR_CHUNK_H
#define FSVG_READ_PROFILE_JFR_CHUNK_H

#include "base/map.h"

#define FSVG_JFR_MAGIC "FLR\0"

enum {
    FSVG_JFR_HEADER_SIZE = 68
};

typedef enum fsvg_jfr_encoding {
    FSVG_JFR_FIELDS,
    FSVG_JFR_VARINT,
    FSVG_JFR_BYTE,
    FSVG_JFR_FLOAT,
    FSVG_JFR_DOUBLE,
    FSVG_JFR_STRING,
} fsvg_jfr_encoding;

typedef struct fsvg_jfr_field {
    fsvg_str name;
    uint64_t type_id;
    uint32_t type;
    bool is_constant, is_array;
} fsvg_jfr_field;

typedef struct fsvg_jfr_type {
    fsvg_str name;
    fsvg_jfr_encoding encoding;
    uint32_t first_field, field_count;
    fsvg_map constants; /* the offset of each */
} fsvg_jfr_type;

typedef struct fsvg_jfr_header {
    unsigned major, minor;
    uint64_t size, metadata_offset, start_time, duration, start_ticks, ticks_per_second;
} fsvg_jfr_header;

/* Set `bytes` and `header`. The first fault sticks, and after it every value reads as absent. */
typedef struct fsvg_jfr_chunk {
    fsvg_str bytes;
    fsvg_jfr_header header;
    const char *fault; /* what was expected */
    size_t fault_offset;

    fsvg_arena arena;
    FSVG_VEC(fsvg_jfr_type) types;
    FSVG_VEC(fsvg_jfr_field) fields;
    fsvg_map types_by_id;
    uint32_t string_type;
} fsvg_jfr_chunk;

/* A place in the chunk and what it holds. An absent value has offset 0, and so have its fields. */
typedef struct fsvg_jfr_value {
    uint32_t type, offset;
} fsvg_jfr_value;

typedef struct fsvg_jfr_array {
    const fsvg_jfr_field *field;
    size_t offset;
    uint64_t left;
} fsvg_jfr_array;

/* `bytes` holds at least FSVG_JFR_HEADER_SIZE. */
fsvg_jfr_header fsvg_jfr_read_header(fsvg_str bytes);
/* Reads the types and indexes the constants. */
fsvg_status fsvg_jfr_index(fsvg_jfr_chunk *chunk);

/* Moves to the next event of a known type. Start with `*offset` at FSVG_JFR_HEADER_SIZE. */
bool fsvg_jfr_next_event(fsvg_jfr_chunk *chunk, size_t *offset, fsvg_jfr_value *event);

fsvg_jfr_value fsvg_jfr_get(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner, const char *field);
fsvg_jfr_array fsvg_jfr_get_array(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner, const char *field);
bool fsvg_jfr_next_item(fsvg_jfr_chunk *chunk, fsvg_jfr_array *array, fsvg_jfr_value *item);

/* 0 when absent. */
int64_t fsvg_jfr_integer(fsvg_jfr_chunk *chunk, fsvg_jfr_value value);
/* A string, or a wrapper of one such as a symbol; empty when absent. It lasts as the chunk does. */
fsvg_status fsvg_jfr_text(fsvg_jfr_chunk *chunk, fsvg_jfr_value value, fsvg_str *text);

#endif
