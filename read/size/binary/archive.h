/* The members of a static archive, in GNU's or BSD's `ar` format. */
#ifndef FSVG_READ_SIZE_BINARY_ARCHIVE_H
#define FSVG_READ_SIZE_BINARY_ARCHIVE_H

#include "base/arena.h"

typedef struct fsvg_archive_member {
    fsvg_str name, bytes; /* slices of the archive */
    bool is_index;        /* the linker's table of symbols */
} fsvg_archive_member;

typedef FSVG_VEC(fsvg_archive_member) fsvg_archive_members;

bool fsvg_is_archive(fsvg_str head);

/* What lies between the members is headers, names and padding. `name` is for messages. */
fsvg_status fsvg_list_archive(const char *name, fsvg_str archive, fsvg_arena *arena,
                              fsvg_archive_members *members, fsvg_error *err);

#endif
