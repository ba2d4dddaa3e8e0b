/* A cursor over Ruby's Marshal format, version 4.8. It creates no object and runs no code: plain
 * values can be read, and anything can be skipped. */
#ifndef FSVG_READ_PROFILE_STACKPROF_MARSHAL_H
#define FSVG_READ_PROFILE_STACKPROF_MARSHAL_H

#include "read/reader.h"

#define FSVG_MARSHAL_MAGIC "\x04\x08"

typedef enum fsvg_marshal_type {
    FSVG_MARSHAL_OTHER,
    FSVG_MARSHAL_NIL,
    FSVG_MARSHAL_INTEGER,
    FSVG_MARSHAL_TEXT, /* a string or a symbol */
    FSVG_MARSHAL_ARRAY,
    FSVG_MARSHAL_HASH,
} fsvg_marshal_type;

typedef struct fsvg_marshal_value {
    fsvg_marshal_type type;
    int64_t number; /* or how many items, or pairs, follow */
    fsvg_str text;
} fsvg_marshal_value;

typedef struct fsvg_marshal {
    fsvg_reader *reader;
    fsvg_str rest;
    size_t size;
    fsvg_strs symbols;                    /* what `;` refers back to */
    FSVG_VEC(fsvg_marshal_value) objects; /* and `@` */
    fsvg_int64s pending;
} fsvg_marshal;

/* Takes all of the reader's input. Texts last as long as that does. */
fsvg_status fsvg_marshal_open(fsvg_reader *reader, fsvg_marshal *marshal);

/* Reads a value that must have this type, or be nil, which reads as zero or empty. The items of an
 * array or a hash are the next values. */
fsvg_status fsvg_marshal_read(fsvg_marshal *marshal, fsvg_marshal_type type,
                              fsvg_marshal_value *value);
fsvg_status fsvg_marshal_skip(fsvg_marshal *marshal);

#endif
