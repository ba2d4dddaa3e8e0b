/* The import maps of a site's pages, as the HTML standard resolves them. */
#ifndef FSVG_READ_SIZE_WEB_IMPORT_MAPS_H
#define FSVG_READ_SIZE_WEB_IMPORT_MAPS_H

#include "read/size/web/resolver.h"

typedef struct fsvg_import_maps {
    fsvg_resolver *resolver;
    /* The distinct maps, each from a scope and a name to a canonical address. */
    FSVG_VEC(fsvg_lookup) maps;
    fsvg_intern texts; /* by map */
    fsvg_ids of_file;  /* the map of each page; FSVG_NONE for other files */
    fsvg_intern names; /* that any map has a rule for */
} fsvg_import_maps;

/* A page without a map has an empty one. */
fsvg_status fsvg_import_maps_init(fsvg_import_maps *maps, fsvg_resolver *resolver);

typedef struct fsvg_import {
    const fsvg_site_file *from;
    fsvg_str specifier;
    fsvg_str name;  /* the specifier if it is bare, else its canonical address */
    bool is_mapped; /* some map may have a rule for it */
} fsvg_import;

fsvg_status fsvg_parse_import(const fsvg_import_maps *maps, const fsvg_site_file *from,
                              fsvg_str specifier, fsvg_import *import);
/* Where it leads under one map; `address` is what to call that place. */
fsvg_status fsvg_resolve_import(const fsvg_import_maps *maps, uint32_t map, fsvg_import import,
                                fsvg_target *to, fsvg_str *address);

#endif
