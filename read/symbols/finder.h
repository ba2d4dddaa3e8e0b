/* Finds in a folder the file that a profile names by a path or address from another machine. */
#ifndef FSVG_READ_SYMBOLS_FINDER_H
#define FSVG_READ_SYMBOLS_FINDER_H

#include "base/intern.h"
#include "read/size/folder.h"

/* Open `folder`, set the next two, and leave the rest zero. */
typedef struct fsvg_file_finder {
    fsvg_folder folder;
    fsvg_arena *arena;
    const fsvg_warnings *warnings;
    bool is_listed;
    fsvg_folder_entries entries;
    fsvg_intern base_names;
    fsvg_ids last_by_name, earlier_by_entry; /* each an entry plus one, or 0 */
} fsvg_file_finder;

typedef struct fsvg_found_file {
    fsvg_folder_file file; /* has no path if there is none, or several are as good */
    size_t parts;          /* how many at the end of the two paths agree */
    bool is_whole;         /* they are all that the wanted one has */
} fsvg_found_file;

/* The file whose name in the folder is the longest end of `wanted`, or has all of it at its end. */
fsvg_status fsvg_find_by_end(fsvg_file_finder *finder, fsvg_str wanted, fsvg_found_file *found);

#endif
