/* What nuxt.config says of every page's head and of some routes, as the server's code has it. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_NUXT_CONFIG_H
#define FSVG_READ_SIZE_FRAMEWORKS_NUXT_CONFIG_H

#include "read/size/frameworks/app.h"

typedef struct fsvg_nuxt_config {
    fsvg_ids head;                /* the public files of `app.head` */
    FSVG_VEC(fsvg_literal) rules; /* those of `routeRules` that change what is loaded */
} fsvg_nuxt_config;

/* The first of the server's files whose name has this ending. The text is NULL if there is none. */
fsvg_status fsvg_nuxt_read_server_file(fsvg_app *app, const char *ending, fsvg_script *script,
                                       const char **name);

fsvg_status fsvg_nuxt_read_config(fsvg_app *app, fsvg_nuxt_config *config);
/* "ssr" or "appLayout", from the narrowest rule that sets it for a route. */
fsvg_literal fsvg_nuxt_rule(const fsvg_nuxt_config *config, fsvg_str route, const char *key);

#endif
