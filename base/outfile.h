/* A file that is replaced whole or not at all: bytes go to a temporary file beside it, which takes
 * its name at the end. Devices and pipes are written directly. */
#ifndef FSVG_BASE_OUTFILE_H
#define FSVG_BASE_OUTFILE_H

#include "base/output.h"

/* Must not move while open. */
typedef struct fsvg_outfile {
    fsvg_output out;
    int fd;
    const char *target;    /* with symbolic links followed */
    const char *temporary; /* NULL when writing directly */
} fsvg_outfile;

/* With its closing slash; empty for the current folder. */
fsvg_str fsvg_folder_of(const char *path);

/* NULL or "-" is standard output. */
fsvg_status fsvg_outfile_open(fsvg_outfile *file, const char *path, fsvg_arena *arena,
                              fsvg_error *err);
/* Keeps the file if `status`, the outcome of writing it, is FSVG_OK; discards it otherwise.
 * Returns the first failure. */
fsvg_status fsvg_outfile_close(fsvg_outfile *file, fsvg_status status, fsvg_error *err);

/* A file for working in, under $TMPDIR. It has no name, so nothing is left however we end. */
fsvg_status fsvg_open_nameless_file(int *fd, fsvg_error *err);

#endif
