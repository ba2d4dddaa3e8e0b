/* Follows the addresses in a site to its files. An address from the server's root fits the folder
 * through a mount, which every such address gets a vote on. */
#ifndef FSVG_READ_SIZE_WEB_RESOLVER_H
#define FSVG_READ_SIZE_WEB_RESOLVER_H

#include "read/size/web/site.h"
#include "read/size/web/url.h"

enum {
    FSVG_LONGEST_ADDRESS = 2048
};

/* Addresses that start with `prefix` are served from `folder`. */
typedef struct fsvg_mount {
    fsvg_str folder, prefix;
    size_t votes;
} fsvg_mount;

typedef struct fsvg_resolver {
    fsvg_site *site;
    fsvg_url base; /* --base-url */
    fsvg_intern mount_keys;
    FSVG_VEC(fsvg_mount) mounts;
    fsvg_intern folders;
    fsvg_ids winners;   /* the mount of each of those folders */
    fsvg_lookup wasm;   /* by base name */
    fsvg_arena passing; /* of results and work; its user frees it between files */
} fsvg_resolver;

typedef struct fsvg_target {
    fsvg_site_file *file;
    bool is_remote;
    bool is_missing; /* an address with a path, but no such file */
} fsvg_target;

fsvg_status fsvg_resolver_init(fsvg_resolver *r, fsvg_site *site);
/* All votes come before any address is resolved. */
fsvg_status fsvg_resolver_vote(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text);

fsvg_status fsvg_resolve(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text,
                         fsvg_target *to);
/* For a string that may be joined to a public path, or be taken from the page's folder. */
fsvg_status fsvg_resolve_mention(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str url,
                                 fsvg_target *to);

/* One spelling for an address, whether or not a file is there: "/" and its path in the site, or
 * "//" and a host and path. A last slash is kept. */
fsvg_status fsvg_canonical_address(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str text,
                                   fsvg_str *canonical);
fsvg_status fsvg_resolve_canonical(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str canonical,
                                   fsvg_target *to);

#endif
