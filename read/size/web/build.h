/* Reads the files of a site into modules, assets and what each page loads. */
#ifndef FSVG_READ_SIZE_WEB_BUILD_H
#define FSVG_READ_SIZE_WEB_BUILD_H

#include "read/size/web/site.h"

/* Adds a file of the folder, unless its address is taken, as it is by the plain file that a
 * precompressed one was made from. A page is read at once. */
fsvg_status fsvg_site_add(fsvg_site *site, fsvg_folder_entry stored, fsvg_str address);
/* Reads the code that was added, and follows every reference. */
fsvg_status fsvg_site_read(fsvg_site *site);
/* Makes each page a route, named by its path. */
fsvg_status fsvg_site_add_page_routes(fsvg_site *site);

/* All of that, for files that are served from where they lie. */
fsvg_status fsvg_read_site(fsvg_site *site, fsvg_folder_entries entries);

#endif
