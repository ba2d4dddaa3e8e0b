/* The addresses and paths that a web build names things by. */
#ifndef FSVG_READ_SIZE_WEB_URL_H
#define FSVG_READ_SIZE_WEB_URL_H

#include "base/arena.h"

typedef struct fsvg_url {
    fsvg_str scheme, host; /* each empty when absent; the host has no credentials */
    fsvg_str path;         /* still encoded; without the query and the fragment */
} fsvg_url;

fsvg_url fsvg_url_parse(fsvg_str text);

/* A copy without credentials, query or fragment, for messages. */
fsvg_status fsvg_url_without_secrets(fsvg_arena *arena, fsvg_str text, fsvg_str *shown);

/* Undoes %XX. `plain` may be `text` itself. */
fsvg_status fsvg_percent_decode(fsvg_arena *arena, fsvg_str text, fsvg_str *plain);
/* The contents of a `data:` URL. */
fsvg_status fsvg_data_url_decode(fsvg_arena *arena, fsvg_str url, fsvg_str *contents);

/* "js/a.js" gives "js", and "a.js" nothing. */
fsvg_str fsvg_path_folder(fsvg_str path);
/* The deepest folder that is, or holds, both of these. */
fsvg_str fsvg_common_folder(fsvg_str one, fsvg_str other);
/* Drops the first part of a path. False when there is only one. */
bool fsvg_path_descend(fsvg_str *path);
/* Joins the two and takes out empty, `.` and `..` parts. As on a server, `..` stops at the top. */
fsvg_status fsvg_path_join(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *joined);
/* The same, adding to `*climbs` each `..` that met the top. */
fsvg_status fsvg_path_climb(fsvg_arena *arena, fsvg_str folder, fsvg_str path, fsvg_str *joined,
                            size_t *climbs);

#endif
