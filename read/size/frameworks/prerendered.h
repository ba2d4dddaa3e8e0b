/* The pages that a framework rendered while it built: the best evidence of what a route loads. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_PRERENDERED_H
#define FSVG_READ_SIZE_FRAMEWORKS_PRERENDERED_H

#include "read/size/frameworks/app.h"

/* What a route's pages say, together. */
typedef struct fsvg_prerendered {
    size_t pages;
    fsvg_route loads; /* an upper bound if they differ */
    uint64_t first_sum;
    bool has_client_only_part; /* in any of them */
} fsvg_prerendered;

fsvg_status fsvg_prerendered_add(fsvg_app *app, fsvg_prerendered *so_far,
                                 const fsvg_site_file *page);
/* Adds what the pages load to the route. */
fsvg_status fsvg_prerendered_give(fsvg_app *app, const fsvg_prerendered *pages, fsvg_route *route);

/* How well a path, without its first slash, fits: 0 if it does not, and more for a pattern that
 * leaves less open. */
size_t fsvg_route_fit(fsvg_str pattern, fsvg_str path);

/* Finds the route of each page, whose address may start with `base`, among those added so far.
 * `*by_route` is in their order. A page that fits none becomes a route itself, after them. */
fsvg_status fsvg_match_prerendered(fsvg_app *app, fsvg_str base, fsvg_prerendered **by_route);

/* Takes out of a route the stylesheets that its pages link without loading them, which is how a
 * framework marks those whose rules it has written into the page. */
void fsvg_drop_inlined_styles(fsvg_app *app, const fsvg_prerendered *pages, fsvg_route *route);

#endif
