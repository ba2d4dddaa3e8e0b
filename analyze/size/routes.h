/* What each route loads, at start and later. */
#ifndef FSVG_ANALYZE_SIZE_ROUTES_H
#define FSVG_ANALYZE_SIZE_ROUTES_H

#include "model/bundle.h"

/* Follows what modules ask for, completing the lists of each route, lazy entry and asset, and each
 * module's `use` and `routes`. Routes are put in order of name; with none, every module counts as
 * loaded. Lazy entries with one name are joined, and those that open nothing lazy are dropped. */
fsvg_status fsvg_trace_routes(fsvg_bundle *bundle);

#endif
