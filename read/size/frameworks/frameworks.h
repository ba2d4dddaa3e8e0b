/* Builds whose routes are in a framework's manifests, and not only in pages. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_FRAMEWORKS_H
#define FSVG_READ_SIZE_FRAMEWORKS_FRAMEWORKS_H

#include "read/size/frameworks/app.h"

extern const fsvg_framework fsvg_framework_next, fsvg_framework_sveltekit, fsvg_framework_nuxt,
    fsvg_framework_react_router, fsvg_framework_astro, fsvg_framework_angular,
    fsvg_framework_unknown;

/* The one that made a build folder with this listing, or NULL. */
const fsvg_framework *fsvg_framework_of(fsvg_folder_entries entries);

/* Adds the browser's files to an empty site, and the framework's routes to its bundle. */
fsvg_status fsvg_read_app(fsvg_site *site, const fsvg_framework *framework,
                          fsvg_folder_entries entries);

#endif
