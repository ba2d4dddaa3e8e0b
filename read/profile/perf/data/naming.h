/* Once all samples are recorded: names their sites, and tells the user what has no name. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_NAMING_H
#define FSVG_READ_PROFILE_PERF_DATA_NAMING_H

#include "read/profile/perf/data/sites.h"
#include "read/profile/perf/places.h"

/* Makes a place of each site. */
fsvg_status fsvg_perf_name_sites(fsvg_reader *reader, const fsvg_perf_sites *sites,
                                 fsvg_perf_places *places);

#endif
