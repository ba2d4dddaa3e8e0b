/* The addresses and paths that a web build names things by. */
#ifndef FSVG_READ_SIZE_WEB_URL_H
#define FSVG_READ_SIZE_WEB_URL_H

#include "base/arena.h"

typedef struct fsvg_url {
    fsvg_str scheme, host; /* each empty when absent */
    fsvg_str path;         /* still encoded; without the query and the fragment */
} fsvg_url;

fsvg_url fsvg_url_parse(fsvg_str text);

/* Undoes %XX. `plain` may be `text` itself. */
fsvg_status fsvg_percent_decode(fsvg_arena *arena, fsvg_str text, fsvg_str *plain);
/* The contents of a `data:` URL. */
fsvg_status fsvg_data_url_decode(fsvg_arena *arena, fsvg_str url, fsvg_str *contents);

/* "js/a.js" gives "js", and "a.js" nothing. */
fsvg_str fsvg_path_folder(fsvg_str path);
/* Drops the first part of a path. False when there is only one. */
bool fsvg_path_descend(fsvg_str *path);
/* Joins the two and takes out empty, `.` and `..` parts. As on a server, `..` stops at the top. */
fsvg_status fsvg_path_join(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *joined);

#define FSVG_UNNAMED_SOURCE "[unnamed source]"

/* The one spelling of a source, whichever map or bundler names it: no scheme, loaders or leading
 * `../`, so `webpack://shop/./src/a.js` and `../../src/a.js` are both `src/a.js`. */
fsvg_status fsvg_source_name(fsvg_arena *arena, fsvg_str written, fsvg_str *name);

#endif
