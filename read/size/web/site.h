/* A web build while it is being read: its files, what each refers to, and where that leads. */
#ifndef FSVG_READ_SIZE_WEB_SITE_H
#define FSVG_READ_SIZE_WEB_SITE_H

#include "read/size/folder.h"
#include "read/size/format.h"
#include "read/size/web/scan.h"

typedef enum fsvg_site_role {
    FSVG_SITE_CODE, /* a script, stylesheet or wasm file */
    FSVG_SITE_PAGE,
    FSVG_SITE_OTHER,
} fsvg_site_role;

/* One line of an import map. Its scope is empty for the top level. */
typedef struct fsvg_import_rule {
    fsvg_str scope, name, address;
} fsvg_import_rule;

typedef struct fsvg_site_file {
    fsvg_str address; /* its path on the server, without the site's prefix or a `.gz` */
    fsvg_folder_entry stored;
    const char *path;
    fsvg_site_role role;
    uint32_t id; /* of its module or its asset; else FSVG_NONE */
    fsvg_references references;

    /* Of a page. */
    fsvg_route loads;
    fsvg_str base; /* its <base href> */
    FSVG_VEC(fsvg_import_rule) import_rules;
    bool has_client_only_part; /* the server left something for the browser to render */
    bool is_report;            /* one of ours, and so no part of the build */

    bool has_map;
    bool lacks_its_map;  /* it names one that is not in the build */
    bool has_long_runs;  /* that its map gives to one source */
    fsvg_str map_folder; /* that its map's sources are relative to */
    bool is_loader;      /* it holds webpack's runtime, which builds the names of chunks */
    bool is_chunk;       /* it is one of those chunks */
    fsvg_str warning;
    fsvg_status status; /* when it is a failure, `warning` says why */
} fsvg_site_file;

/* Lives in the reader's scratch arena. */
typedef struct fsvg_site {
    fsvg_size_reader *reader;
    fsvg_folder folder;
    fsvg_folder_entries listing; /* of the whole folder; empty when only some files were given */
    FSVG_VEC(fsvg_site_file) files;
    fsvg_intern addresses; /* by index in `files` */
    fsvg_intern missing;   /* the addresses that have had a warning */
    bool has_links;
    const char *hashed_folder;   /* all of whose files have hashes, in whatever form; or NULL */
    const char *made_on_request; /* how an address ends that the server answers itself; or NULL */
} fsvg_site;

static inline fsvg_module *fsvg_site_module(const fsvg_site *site, const fsvg_site_file *file)
{
    return &site->reader->bundle->modules.items[file->id];
}

/* NULL when there is none. */
static inline fsvg_site_file *fsvg_site_file_at(const fsvg_site *site, fsvg_str address)
{
    uint32_t index = fsvg_intern_find(&site->addresses, fsvg_unpacked_name(address));
    return index == FSVG_NONE ? NULL : &site->files.items[index];
}

/* Whether an address has a hash, so that its end is proof enough of which file it is. */
static inline bool fsvg_site_is_hashed(const fsvg_site *site, fsvg_str path)
{
    return fsvg_hash_in_name(path).len > 0 ||
           (site->hashed_folder && fsvg_str_has(path, site->hashed_folder));
}

/* What reports call a file: its path in the folder, or with several folders its whole path. */
fsvg_status fsvg_site_name_of(const fsvg_site *site, const fsvg_site_file *file, fsvg_str *name);

/* Notes that `from` loads an address at start that leads to no module, unless --external excuses
 * it. `why` ends the warning. */
fsvg_status fsvg_site_report_missing(fsvg_site *site, fsvg_str from, fsvg_str address,
                                     const char *why);
bool fsvg_site_is_external(const fsvg_site *site, fsvg_str address);

#endif
