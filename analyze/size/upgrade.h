/* Baselines from release 0.1.0, which knew no frameworks. It took each prerendered page for a route
 * named by its path, the files of the other routes for unused, and server code for the browser's.
 */
#ifndef FSVG_ANALYZE_SIZE_UPGRADE_H
#define FSVG_ANALYZE_SIZE_UPGRADE_H

#include "model/bundle.h"

/* Makes such a baseline comparable with a framework's `build`, and leaves any other alone. Sets its
 * `lacks_routes` if it has no page for some route. */
fsvg_status fsvg_upgrade_baseline(fsvg_bundle *baseline, const fsvg_bundle *build);

#endif
