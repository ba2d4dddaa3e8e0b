/* Knowing a file that no reader takes, by the bytes at a fixed place or the shape of its lines. */
#ifndef FSVG_READ_SIGNATURE_H
#define FSVG_READ_SIGNATURE_H

#include "base/str.h"

typedef struct fsvg_signature {
    size_t offset;
    fsvg_str bytes;
    const char *advice;
} fsvg_signature;

/* The first two members of a signature. The literal may hold NULs. */
#define FSVG_AT(offset, bytes)                                                                     \
    (offset),                                                                                      \
    {                                                                                              \
        "" bytes, sizeof(bytes) - 1                                                                \
    }

bool fsvg_holds_at(fsvg_str head, size_t offset, fsvg_str bytes);

/* Whether a line starts with a date or a time of day, as a log's do. */
bool fsvg_starts_with_time(fsvg_str line);
/* Whether it is one of nm's: an address, perhaps a size, and a letter for the kind. */
bool fsvg_is_listed_symbol(fsvg_str line);

/* The advice of the first signature that `head` holds, or NULL. */
const char *fsvg_signature_advice(fsvg_str head, const fsvg_signature *signatures, size_t count);

#endif
