/* The list at the end of a zip archive. It has both sizes of each file, where libarchive gives only
 * the unpacked one, and nothing need be unpacked to read it. */
#ifndef FSVG_READ_SIZE_ARCHIVES_ZIP_H
#define FSVG_READ_SIZE_ARCHIVES_ZIP_H

#include "base/arena.h"

typedef struct fsvg_zip_file {
    fsvg_str path;
    uint64_t size, packed_size;
} fsvg_zip_file;

typedef FSVG_VEC(fsvg_zip_file) fsvg_zip_files;

bool fsvg_is_zip(fsvg_str head);

/* The regular files, whose packed sizes add up to less than the archive. `name` is for messages. */
fsvg_status fsvg_list_zip(const char *name, fsvg_str archive, fsvg_arena *arena,
                          fsvg_zip_files *files, fsvg_error *err);

#endif
