/* For formats that spell out a function at every mention. Each distinct name, file and position
 * gets a number at the cost of one hash, and becomes a frame only if it is used. */
#ifndef FSVG_READ_PROFILE_SITES_H
#define FSVG_READ_PROFILE_SITES_H

#include "read/profile/scripts.h"

/* The zero value is empty. It lives in the reader's scratch arena. */
typedef struct fsvg_sites {
    /* Of the site being read, filled in any order. */
    fsvg_buffer name, file;
    fsvg_script_position start, running;

    fsvg_intern keys;
    fsvg_located_list located; /* by site; the frame is 0 until it is used */
} fsvg_sites;

static inline void fsvg_sites_begin(fsvg_sites *sites)
{
    sites->name.len = sites->file.len = 0;
    sites->start = sites->running = (fsvg_script_position){0};
}

/* Fills in what an earlier site has, to amend it. */
fsvg_status fsvg_sites_begin_like(fsvg_reader *reader, fsvg_sites *sites, uint32_t site);
/* Numbers the site that was filled in, and uses up its name. */
fsvg_status fsvg_sites_add(fsvg_reader *reader, fsvg_sites *sites, uint32_t *site);
fsvg_str fsvg_site_name(const fsvg_sites *sites, uint32_t site);
/* Adds the site's frame to the sample, and its location if it has a running line. */
fsvg_status fsvg_sites_enter(fsvg_reader *reader, fsvg_sites *sites, uint32_t site,
                             fsvg_sample *sample);

#endif
