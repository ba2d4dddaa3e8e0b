/* A build folder: the files in it, and a fence that no name or symbolic link gets past. */
#ifndef FSVG_READ_SIZE_FOLDER_H
#define FSVG_READ_SIZE_FOLDER_H

#include "base/arena.h"

typedef struct fsvg_folder {
    const char *path; /* as the user gave it */
    fsvg_str real;    /* absolute, with no links, and ending in a slash */
} fsvg_folder;

fsvg_status fsvg_folder_open(const char *path, fsvg_arena *arena, fsvg_folder *folder,
                             fsvg_error *err);

typedef struct fsvg_folder_file {
    const char *path;   /* to open; NULL unless the name leads to a regular file in the folder */
    fsvg_str real_name; /* in the folder, with links followed */
    uint64_t size;
} fsvg_folder_file;

fsvg_status fsvg_folder_find(const fsvg_folder *folder, fsvg_str name, fsvg_arena *arena,
                             fsvg_folder_file *file);

/* Where to open a name that a listing gave, and that is no link. */
fsvg_status fsvg_folder_path(const fsvg_folder *folder, fsvg_str name, fsvg_arena *arena,
                             const char **path);

/* Anything in a folder or below it that is no folder itself. */
typedef struct fsvg_folder_entry {
    fsvg_str name;
    uint64_t size;
    bool is_link;  /* or a device: no regular file, and of size 0 */
    bool is_apart; /* in a `node_modules` or a `.git` */
} fsvg_folder_entry;

typedef FSVG_VEC(fsvg_folder_entry) fsvg_folder_entries;

/* Every entry, sorted by name. Linked folders are not entered. */
fsvg_status fsvg_folder_list(const fsvg_folder *folder, const fsvg_warnings *warnings,
                             fsvg_arena *arena, fsvg_folder_entries *entries);
/* Whether `wants` accepts the name of any entry that is not apart. */
fsvg_status fsvg_folder_has(const fsvg_folder *folder, bool (*wants)(fsvg_str name), bool *has);
/* The entries of a sorted listing whose names start with `prefix`. */
fsvg_folder_entries fsvg_entries_under(fsvg_folder_entries entries, fsvg_str prefix);

#endif
