/* Paths of files, as text. Nothing here asks the file system. */
#ifndef FSVG_BASE_PATH_H
#define FSVG_BASE_PATH_H

#include "base/arena.h"

/* `path` as seen from `folder`, without empty, `.` and `dir/..` parts. It ends in a NUL. */
fsvg_status fsvg_path_resolve(fsvg_arena *arena, fsvg_str folder, fsvg_str path,
                              fsvg_str *resolved);

#endif
