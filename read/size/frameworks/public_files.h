/* Scripts and stylesheets that a bundler only copies, such as those in `public/`. No manifest has
 * them, so a route that the server renders is given those that its code names as a `src` or as a
 * stylesheet's `href`. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_PUBLIC_FILES_H
#define FSVG_READ_SIZE_FRAMEWORKS_PUBLIC_FILES_H

#include "read/size/frameworks/app.h"

/* Sets `app->has_public_code`, without which the others do nothing. */
fsvg_status fsvg_find_public_files(fsvg_app *app);
/* Appends those that some markup, or the code that writes it, names. */
fsvg_status fsvg_public_files_in(fsvg_app *app, fsvg_str text, fsvg_ids *list);
/* The same for a file of the build, which is read once however many routes ask. */
fsvg_status fsvg_public_files_of(fsvg_app *app, fsvg_str name, fsvg_ids *list);
/* Gives a route those that are `named`, and those that its own scripts name. */
fsvg_status fsvg_add_public_files(fsvg_app *app, fsvg_ids named, fsvg_route *route);

#endif
