/* The list of files in a tar archive, through libarchive. Nothing is written anywhere. */
#ifndef FSVG_BASE_TAR_H
#define FSVG_BASE_TAR_H

#include "base/input.h"

typedef struct fsvg_tar_visitor {
    /* Called for each regular file. The path is as stored, after that of an image's layer if it is
     * in one, and lasts only for the call. */
    fsvg_status (*visit)(void *context, fsvg_str path, int64_t size);
    void *context;
} fsvg_tar_visitor;

/* A tar, or one of the compressions that an input does not undo itself. */
bool fsvg_may_be_tar(fsvg_str head);

/* `*stored_size` is the file's own length, or 0 for a pipe. */
fsvg_status fsvg_list_tar(fsvg_input *in, const fsvg_tar_visitor *visitor, int64_t *stored_size,
                          fsvg_error *err);

#endif
