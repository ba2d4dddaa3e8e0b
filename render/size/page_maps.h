/* The maps on a size report's page: of all that is loaded at start, of the lazy files, and of
 * single routes and lazy entries. */
#ifndef FSVG_RENDER_SIZE_PAGE_MAPS_H
#define FSVG_RENDER_SIZE_PAGE_MAPS_H

#include "render/size/sections.h"

typedef struct fsvg_page_maps {
    const fsvg_size_view *view;
    const fsvg_size_page *page;
    const fsvg_size_sections *sections; /* for `[N others]` to lead to */
    fsvg_error *err;
    FSVG_VEC(const fsvg_size_change *) routes; /* and lazy entries: those that get a map */
    size_t without_map;
} fsvg_page_maps;

/* A usual amount, at the page's level of detail. */
static inline size_t fsvg_scaled(const fsvg_size_page *page, size_t usual, size_t least)
{
    return FSVG_MAX(usual * page->detail / 100, least);
}

/* Those that changed most, and then the largest. The view's ids then lead to their maps. */
fsvg_status fsvg_choose_route_maps(fsvg_page_maps *maps);

/* NULL when there is no such section. */
const char *fsvg_route_maps_title(const fsvg_page_maps *maps);

/* Each adds a section to the view's document. */
fsvg_status fsvg_add_first_map(const fsvg_page_maps *maps);
fsvg_status fsvg_add_route_maps(const fsvg_page_maps *maps);

fsvg_status fsvg_put_lazy_map(const fsvg_page_maps *maps, fsvg_output *out);

#endif
