/* The source files of a profile, from a folder that the user names. Wrong source is worse than
 * none, so a file is used only if nothing else in the profile has as good a claim to it. */
#ifndef FSVG_READ_SYMBOLS_SOURCES_H
#define FSVG_READ_SYMBOLS_SOURCES_H

#include "read/symbols/finder.h"

typedef struct fsvg_source_file {
    fsvg_str path;    /* as the profile has it */
    fsvg_str package; /* may be empty */
    bool is_library;  /* so its name alone is no evidence: every project has a `server.go` */
    fsvg_found_file found;
    bool is_read;
    fsvg_strs lines; /* none if it was not found, or is no text */
} fsvg_source_file;

/* Java's profiles name a class and at most a file without its folders. Gives the path that the
 * class implies, or else `*path` as it was. */
fsvg_status fsvg_find_java_source(fsvg_file_finder *finder, fsvg_str function, fsvg_str *path);

/* Fills in `found` for files with distinct paths. */
fsvg_status fsvg_match_sources(fsvg_file_finder *finder, fsvg_source_file *files, size_t count);

/* Fills in `lines`, once. A file that cannot be read is a warning. */
fsvg_status fsvg_read_source(fsvg_file_finder *finder, fsvg_source_file *file);

#endif
