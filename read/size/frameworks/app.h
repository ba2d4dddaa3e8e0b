/* A framework's build while its routes are being read, and what every framework's reader needs. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_APP_H
#define FSVG_READ_SIZE_FRAMEWORKS_APP_H

#include "read/size/frameworks/literal.h"
#include "read/size/web/site.h"

typedef struct fsvg_app fsvg_app;

/* Where a build keeps what. Each folder is empty or ends in a slash. */
typedef struct fsvg_app_layout {
    const char *client;        /* served to browsers; NULL if the folder is not this framework's */
    const char *prefix;        /* the part of `client` that its files' addresses start with */
    const char *pages[2];      /* of prerendered pages that lie elsewhere */
    bool has_code_among_pages; /* prerendered scripts and stylesheets lie there too */
    const char *server;
    const char *made_on_request; /* as in fsvg_site */
    const char *public_beside;   /* the project's folder of public files, if the build lacks them */
} fsvg_app_layout;

typedef struct fsvg_framework {
    const char *name; /* NULL if only the places of its files are known */
    const char *maps_setting;
    /* Judges a sorted listing by its names. */
    fsvg_app_layout (*recognise)(fsvg_folder_entries entries);
    /* Runs once the browser's files are read and linked. */
    fsvg_status (*read_routes)(fsvg_app *app);
} fsvg_framework;

typedef struct fsvg_named_files {
    bool is_known;
    fsvg_ids files;
} fsvg_named_files;

struct fsvg_app {
    fsvg_site *site;
    const fsvg_framework *framework;
    fsvg_app_layout layout;
    fsvg_folder_entries entries;
    fsvg_bundle *bundle;
    fsvg_arena *arena;
    fsvg_intern route_names; /* by the route's index, less `first_route` */
    size_t first_route;
    fsvg_ids file_of_module;
    fsvg_ids visits; /* by module: the last walk that reached it */
    uint32_t walk;
    fsvg_str public_folder; /* that holds the public files, if it is named after the base path */
    bool has_public_code;
    FSVG_VEC(fsvg_named_files) named_by_entry; /* the public files that each of `entries` names */
};

bool fsvg_entries_have(fsvg_folder_entries entries, const char *name);

/* Fails with a message that names the framework and the file. */
#define fsvg_app_unknown_shape(app, file, expected)                                                \
    fsvg_fail((app)->site->reader->err, FSVG_ERR_SYNTAX,                                           \
              "%s: %s's %s is not in a shape that flamesvg knows: expected %s",                    \
              (app)->site->folder.path, (app)->framework->name, (file), (expected))

/* At most `count` bytes that end at `offset`. */
static inline fsvg_str fsvg_text_before(fsvg_str text, size_t offset, size_t count)
{
    return fsvg_str_skip(fsvg_str_head(text, offset), offset - FSVG_MIN(offset, count));
}

/* Each is NULL if there is no such file. */
const fsvg_folder_entry *fsvg_app_entry(const fsvg_app *app, fsvg_str name);
const fsvg_site_file *fsvg_app_file_by_ending(const fsvg_app *app, fsvg_str path);

/* Reads a file of the build into `arena`. The text's pointer is NULL if there is no such file. */
fsvg_status fsvg_app_read(const fsvg_app *app, fsvg_str name, fsvg_arena *arena,
                          fsvg_script *script);

static inline fsvg_site_file *fsvg_app_file(const fsvg_app *app, uint32_t module)
{
    return &app->site->files.items[app->file_of_module.items[module]];
}

/* Finds or adds one. `*route` lasts until the next is added. */
fsvg_status fsvg_app_route(fsvg_app *app, fsvg_str name, fsvg_route **route);

/* Appends to a list that the bundle owns. */
fsvg_status fsvg_app_append(fsvg_app *app, fsvg_ids *list, fsvg_ids more);
/* Appends the module at an address from a manifest, under any base path. If there is none, `from`
 * is reported to load a missing file. */
fsvg_status fsvg_app_load(fsvg_app *app, fsvg_str from, fsvg_str address, fsvg_ids *list);
/* The same for each string in a list. */
fsvg_status fsvg_app_load_all(fsvg_app *app, fsvg_str from, fsvg_literal addresses, fsvg_ids *list);
/* Appends what the dynamic imports inside a value of a script load, with their stylesheets. */
fsvg_status fsvg_app_imports_in(fsvg_app *app, const fsvg_site_file *script, fsvg_literal value,
                                fsvg_ids *list);
/* Drops repeats from a list, and appends all that its modules import statically. Afterwards
 * fsvg_app_has_reached tells what is in it. */
fsvg_status fsvg_app_complete(fsvg_app *app, fsvg_ids *list);

static inline bool fsvg_app_has_reached(const fsvg_app *app, uint32_t module)
{
    return app->visits.items[module] == app->walk;
}

#endif
