/* Who put the bytes of a linked program there, for --by file. */
#ifndef FSVG_READ_SIZE_BINARY_OWNERS_OWNER_H
#define FSVG_READ_SIZE_BINARY_OWNERS_OWNER_H

#include "read/symbols/spans.h"

/* Several may be equal. */
typedef struct fsvg_byte_owner {
    fsvg_str library, version; /* empty for the program's own code, and when unknown */
    fsvg_str path;             /* within the library or the project */
    bool is_file;              /* else the path is a folder's, and the file is not known */
} fsvg_byte_owner;

typedef struct fsvg_byte_owners {
    FSVG_VEC(fsvg_byte_owner) list;
    fsvg_spans spans; /* sorted: by address, a place in `list` */
} fsvg_byte_owners;

#endif
