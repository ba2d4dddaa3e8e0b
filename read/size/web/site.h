/* A web build while it is being read: its files, what each refers to, and where that leads. */
#ifndef FSVG_READ_SIZE_WEB_SITE_H
#define FSVG_READ_SIZE_WEB_SITE_H

#include "read/size/folder.h"
#include "read/size/format.h"
#include "read/size/web/scan.h"

/* A page, or a script, stylesheet or wasm file. */
typedef struct fsvg_site_file {
    fsvg_str name; /* in the folder */
    const char *path;
    uint64_t size;
    uint32_t id;   /* of its module, or of a page's route */
    fsvg_str base; /* a page's <base href> */
    fsvg_references references;

    bool is_page, has_map;
    bool is_loader; /* it holds webpack's runtime, which builds the names of chunks */
    bool is_chunk;  /* it is one of those chunks */
    fsvg_str warning;
    fsvg_status status; /* when it is a failure, `warning` says why */
} fsvg_site_file;

typedef struct fsvg_site {
    fsvg_size_reader *reader;
    fsvg_folder folder;
    FSVG_VEC(fsvg_site_file) files;
    fsvg_intern names;      /* by index in `files` */
    fsvg_lookup import_map; /* from a bare name, or its start, to an address from the root */
} fsvg_site;

/* Adds a module or a route for each of these files of a folder, and links them. */
fsvg_status fsvg_read_site(fsvg_size_reader *reader, const fsvg_folder *folder, fsvg_strs names);

/* The steps of that. */
fsvg_status fsvg_site_read_page(fsvg_site *site, fsvg_site_file *page, fsvg_str text);
/* Reads every file but the pages, with its source map, on several threads. */
fsvg_status fsvg_site_read_assets(fsvg_site *site);
fsvg_status fsvg_site_link(fsvg_site *site);
/* Tells the files whose names a loader builds from those that nothing can ask for. */
fsvg_status fsvg_site_find_untraced(fsvg_site *site);

bool fsvg_is_chunk_loader(fsvg_str text);
bool fsvg_is_chunk(fsvg_str text);

static inline fsvg_module *fsvg_site_module(const fsvg_site *site, const fsvg_site_file *file)
{
    return &site->reader->bundle->modules.items[file->id];
}

#endif
