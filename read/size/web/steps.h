/* The steps of reading a site, in order. */
#ifndef FSVG_READ_SIZE_WEB_STEPS_H
#define FSVG_READ_SIZE_WEB_STEPS_H

#include "read/size/web/site.h"

fsvg_status fsvg_site_read_page(fsvg_site *site, fsvg_site_file *page, fsvg_str text);
/* Reads every module, with its source map, on several threads. */
fsvg_status fsvg_site_read_code(fsvg_site *site);
/* Turns the places that maps give for sources into names, one for each file. */
fsvg_status fsvg_site_name_sources(fsvg_site *site);
fsvg_status fsvg_site_link(fsvg_site *site);
/* Tells the files whose names a loader builds from those that nothing can ask for. */
fsvg_status fsvg_site_find_untraced(fsvg_site *site);

bool fsvg_is_chunk_loader(fsvg_str text);
bool fsvg_is_chunk(fsvg_str text);

#endif
