/* Finds the files that describe an image, on this machine's disks only. A file whose build id is
 * not the recorded one is never used. */
#ifndef FSVG_READ_SYMBOLS_LOCATE_H
#define FSVG_READ_SYMBOLS_LOCATE_H

#include "read/symbols/elf.h"
#include "read/symbols/image.h"

/* Set the first three and leave the rest zero. */
typedef struct fsvg_locator {
    fsvg_arena *arena;
    const char *folder; /* of --symbols, or NULL; one file will do as well */
    fsvg_error *err;
    bool has_listed_folder;
    fsvg_strs listed_paths, listed_build_ids;
} fsvg_locator;

/* Either may be NULL, and they may be one file. */
typedef struct fsvg_image_files {
    fsvg_elf *code;          /* has the instructions and unwind tables */
    fsvg_elf *symbols;       /* has DWARF or, failing that, the most names */
    const char *other_build; /* a file that was passed over, or NULL */
} fsvg_image_files;

/* Close `files` whatever the outcome. */
fsvg_status fsvg_locate_image(fsvg_locator *locator, const fsvg_image *image,
                              fsvg_image_files *files);
/* The same for a file that is open already, and that `files` takes over. `path` may be NULL. */
fsvg_status fsvg_locate_symbols(fsvg_locator *locator, fsvg_elf *code, const char *path,
                                fsvg_image_files *files);
void fsvg_image_files_close(fsvg_image_files *files);

/* Appends where --symbols and perf's build-id cache would keep a file such as "kallsyms". */
fsvg_status fsvg_list_cached_paths(fsvg_locator *locator, fsvg_str build_id, const char *name,
                                   fsvg_strs *paths);
/* `found` is in lower case. */
bool fsvg_is_same_build(fsvg_str recorded, fsvg_str found);
/* For want of a build id: whether this machine made the recording, and still runs that release. */
bool fsvg_runs_same_release(const fsvg_image *image);
bool fsvg_is_regular_file(const char *path);

#endif
