/* What the files of a site are, by their names, and their bytes as a browser gets them. */
#ifndef FSVG_READ_SIZE_WEB_FILE_TYPES_H
#define FSVG_READ_SIZE_WEB_FILE_TYPES_H

#include "base/arena.h"

bool fsvg_is_page(fsvg_str name);
bool fsvg_is_image_or_font(fsvg_str name);
/* Any of those, code, a map, or the media, documents and data that sites serve. */
bool fsvg_is_web_content(fsvg_str name);

/* A whole file, unpacked if it is precompressed: by its content with gzip or zstd, and by its name
 * with brotli, which has no mark. */
fsvg_status fsvg_read_served_file(const char *path, fsvg_arena *arena, fsvg_str *bytes,
                                  bool *was_packed, fsvg_error *err);

#endif
