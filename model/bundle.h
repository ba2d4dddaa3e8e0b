/* A bundle: anything weighed in bytes. It is a list of modules (the files of a web build, a binary,
 * a folder), each a tree of sources, and for a site the routes that load them. A bundle owns all
 * its memory; the zero value is empty. */
#ifndef FSVG_MODEL_BUNDLE_H
#define FSVG_MODEL_BUNDLE_H

#include "base/intern.h"

typedef enum fsvg_size_metric {
    FSVG_SIZE_RAW,
    FSVG_SIZE_GZIP,
    FSVG_SIZE_BROTLI,
    FSVG_SIZE_MEMORY,
    FSVG_SIZE_FLASH,
    FSVG_SIZE_RAM,
    FSVG_SIZE_METRICS,
} fsvg_size_metric;

/* "raw", "gzip", "brotli", "memory", "flash", "ram". */
const char *fsvg_size_metric_name(fsvg_size_metric metric);

static inline bool fsvg_is_compressed(fsvg_size_metric metric)
{
    return metric == FSVG_SIZE_GZIP || metric == FSVG_SIZE_BROTLI;
}

/* Never negative; 0 in a metric that was not measured. */
typedef struct fsvg_sizes {
    int64_t in[FSVG_SIZE_METRICS];
} fsvg_sizes;

/* A bundle holds no more than this in any metric, so sums need no further checks. */
#define FSVG_MAX_BUNDLE_BYTES ((int64_t)1 << 60)

static inline void fsvg_sizes_add(fsvg_sizes *sum, const fsvg_sizes *more)
{
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        sum->in[metric] += more->in[metric];
}

static inline void fsvg_sizes_subtract(fsvg_sizes *sum, const fsvg_sizes *less)
{
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        sum->in[metric] -= less->in[metric];
}

/* What sizes with no unit are said to count. */
#define FSVG_SOME_UNIT "units"

static inline bool fsvg_is_empty(const fsvg_sizes *size)
{
    return memcmp(size, &(fsvg_sizes){0}, sizeof *size) == 0;
}

#define FSVG_UNMAPPED "[unmapped]"
#define FSVG_NO_SOURCE_MAP "[no source map]"
#define FSVG_GZIP_HEADERS "[gzip headers]"

/* A link in a chain of imports. Chains share their ends. */
typedef struct fsvg_importer {
    fsvg_str name;
    const struct fsvg_importer *next; /* what imports this; NULL at an entry point */
} fsvg_importer;

/* How one copy of a source came to be in its module. */
typedef struct fsvg_provenance {
    const fsvg_importer *importer; /* NULL when unknown, and for an entry point */
    fsvg_str route;                /* one that starts at the chain's end and loads this copy */
    bool is_by_chunks;             /* the links are chunks, as no more is known */

    /* A reader gives either those, or this place in the bundle's `imports`; else FSVG_NONE. */
    uint32_t node;
    bool is_in_node; /* the node is the chunk around the source, not the source itself */
} fsvg_provenance;

/* A source, or a chunk, in a bundler's graph of imports. */
typedef struct fsvg_import_node {
    fsvg_str name;
    fsvg_ids imports; /* nodes */
    bool is_entry, is_imported;
    fsvg_ids modules; /* for an entry point, those that hold it */
} fsvg_import_node;

/* A part of a module. Bytes with no owner get a [bracketed] name. */
typedef struct fsvg_source {
    fsvg_str name;            /* a script's source has its whole path; a nested one, its own part */
    fsvg_sizes size;          /* exactly the sum of its children, if it has any */
    uint32_t parent;          /* an earlier source of the module; FSVG_NONE at the top */
    uint32_t package;         /* in `package_names`, when the input states it; else FSVG_NONE */
    int64_t saved_if_removed; /* an estimate in gzip bytes; 0 when none was made */
    fsvg_provenance *provenance; /* may be NULL */
    bool has_children;
    bool is_file; /* a source file or an archive's member, in a binary that is divided by those */
} fsvg_source;

typedef FSVG_VEC(fsvg_source) fsvg_sources;

/* A stretch of a module's bytes, from the end of the run before it. */
typedef struct fsvg_run {
    uint64_t end;
    uint32_t source; /* one with no children */
} fsvg_run;

typedef FSVG_VEC(fsvg_run) fsvg_runs;

typedef enum fsvg_module_kind {
    FSVG_MODULE_SCRIPT,
    FSVG_MODULE_STYLE,
    FSVG_MODULE_WASM,
    FSVG_MODULE_OTHER,
    FSVG_MODULE_KINDS,
} fsvg_module_kind;

/* What the sources of a module stand for. */
typedef enum fsvg_division {
    FSVG_BY_PATH,
    FSVG_BY_SYMBOL, /* sections, scopes and symbols */
    FSVG_BY_FILE,   /* libraries, folders and source files, and then scopes and symbols */
} fsvg_division;

/* "", "symbol", "file" and NULL. */
extern const char *const fsvg_division_names[];

/* From the most needed to the least. */
typedef enum fsvg_module_use {
    FSVG_USE_LOADED, /* by some route at start, or there are no routes */
    FSVG_USE_LAZY,
    FSVG_USE_UNTRACED, /* a loader builds its name at run time */
    FSVG_USE_UNUSED,
} fsvg_module_use;

typedef struct fsvg_module {
    fsvg_str name;
    fsvg_module_kind kind;
    fsvg_module_use use;
    fsvg_sizes size;
    bool has[FSVG_SIZE_METRICS];
    bool has_no_unit;     /* a list of bare numbers, which may not be bytes */
    fsvg_sources sources; /* those at the top add up to `size` */
    fsvg_division division;
    int64_t packed_bytes; /* a tar's own length, since its files have no packed sizes; else 0 */
    bool is_stripped;     /* a binary with names only for what it exports */
    /* A binary's sections. Each has one size, whether it takes that in the file or in memory. */
    fsvg_intern section_names;
    fsvg_int64s section_sizes;

    /* A reader that wants the module compressed gives its bytes, or the file that has them. */
    fsvg_str bytes;
    const char *file;
    fsvg_str deflated; /* by fsvg_deflate_best, if the reader had a thread to spare for it */
    /* They tile those bytes. Without any, compressed sizes are shared out by raw size. */
    fsvg_runs runs;
    fsvg_str digest; /* equal for modules with equal bytes; empty when unknown */

    fsvg_ids loads, loads_lazily; /* the modules that it asks for */
    fsvg_ids assets;              /* the images and fonts that it names */
    fsvg_ids routes;              /* those that load it: at start if any does, else lazily */
    /* More than FSVG_FEW_ROUTES routes can load it later, as they can whatever a router imports.
     * It is then in no route's `lazy`, and if it is lazy its `routes` are empty. */
    bool is_widely_lazy;
} fsvg_module;

/* Listing what each of many routes can load later would take routes times modules. */
enum {
    FSVG_FEW_ROUTES = 50
};

typedef struct fsvg_route {
    fsvg_str name;
    /* A reader lists what the page itself asks for; tracing adds what those ask for in turn. */
    fsvg_ids modules, lazy, assets;
    /* What the server renders decides whether it loads some of `modules`, so its size is the most
     * that it may load. */
    bool is_upper_bound;
    bool is_error_shell; /* Next.js wrote tags for only some of its page's files */
} fsvg_route;

/* The target of a dynamic import, such as a page of a single-page app. */
typedef struct fsvg_lazy_entry {
    fsvg_str name; /* its source file where that is known, else its module's name */
    /* A reader lists the files that the import asks for. Tracing adds what those import, and takes
     * out what all of `routes` have loaded at start: what is left is what opening it adds. */
    fsvg_ids modules;
    fsvg_ids routes; /* those that can open it; empty for more than FSVG_FEW_ROUTES */
} fsvg_lazy_entry;

/* An image or a font that a page or a stylesheet names. It is no module, and in no total. */
typedef struct fsvg_asset {
    fsvg_str name;
    int64_t raw;
    fsvg_ids routes; /* from tracing: those whose page or whose modules at start name it */
} fsvg_asset;

/* A file of the site that a page loads at start, but that is not in the build. */
typedef struct fsvg_missing_file {
    fsvg_str address; /* without credentials, query or fragment */
    fsvg_str from;    /* the first route or module that asks for it */
} fsvg_missing_file;

/* The files of a build folder that are neither modules nor assets: pages, maps, caches. */
typedef struct fsvg_left_out {
    bool is_known; /* a folder was read as a site */
    int64_t raw, files;
    int64_t server_raw; /* the part of `raw` in a framework's folders of server code */
} fsvg_left_out;

/* A value for each of some names. */
typedef struct fsvg_lookup {
    fsvg_intern keys;
    fsvg_strs values;
} fsvg_lookup;

typedef struct fsvg_bundle {
    fsvg_arena arena;
    FSVG_VEC(fsvg_module) modules;
    fsvg_intern module_names; /* by module id */
    FSVG_VEC(fsvg_route) routes;
    bool lacks_routes; /* a baseline that has only some of them, and so no true total */
    FSVG_VEC(fsvg_lazy_entry) lazy_entries;
    bool lacks_lazy_entries; /* the input has no place for them, as in the JSON of 0.1.0 */
    FSVG_VEC(fsvg_asset) assets;
    FSVG_VEC(fsvg_missing_file) missing; /* but for those that --external excuses */
    fsvg_left_out left_out;
    const char *framework;    /* such as "Next.js"; NULL for none */
    const char *maps_setting; /* what makes the build write source maps; NULL when unknown */
    fsvg_str found_folder;    /* the build folder, when a project's folder was given; else empty */
    FSVG_VEC(fsvg_import_node) imports;
    fsvg_intern package_names;
    fsvg_lookup versions; /* by a package's folder, when the input states them */
    fsvg_intern notes;    /* what is estimated, missing or broken, for every view to show */
} fsvg_bundle;

void fsvg_bundle_release(fsvg_bundle *bundle);

/* Adds a loaded module with a raw size of 0 and the kind that its name suggests. The name is
 * copied, and numbered if it is taken. `*module` lasts until the next module is added. */
fsvg_status fsvg_bundle_add_module(fsvg_bundle *bundle, fsvg_str name, fsvg_module **module);
/* The name is copied. `*route` lasts until the next route is added. */
fsvg_status fsvg_bundle_add_route(fsvg_bundle *bundle, fsvg_str name, fsvg_route **route);
/* The name is copied. `*entry` lasts until the next entry is added. */
fsvg_status fsvg_bundle_add_lazy_entry(fsvg_bundle *bundle, fsvg_str name, fsvg_lazy_entry **entry);
/* Adds a note, unless it is there already. */
fsvg_status fsvg_bundle_note(fsvg_bundle *bundle, const char *format, ...) FSVG_PRINTF(2, 3);
bool fsvg_bundle_has_sections(const fsvg_bundle *bundle);
/* Whether some module is divided so. */
bool fsvg_bundle_is_divided(const fsvg_bundle *bundle, fsvg_division division);
/* Whether every module was measured in this metric. */
bool fsvg_bundle_has(const fsvg_bundle *bundle, fsvg_size_metric metric);

/* Keeps the first value of a key. Both are copied. */
fsvg_status fsvg_lookup_add(fsvg_arena *arena, fsvg_lookup *lookup, fsvg_str key, fsvg_str value);
/* Empty when the key is absent. */
fsvg_str fsvg_lookup_get(const fsvg_lookup *lookup, fsvg_str key);

/* Without the `.gz`, `.br` or `.zst` of a precompressed file. */
fsvg_str fsvg_unpacked_name(fsvg_str name);
fsvg_module_kind fsvg_module_kind_of(fsvg_str name);
/* The slice of a file's name that looks like a content hash; empty, at its end, if none does. */
fsvg_str fsvg_hash_in_name(fsvg_str name);

static inline bool fsvg_is_bracketed(fsvg_str name)
{
    return name.len >= 2 && name.ptr[0] == '[' && name.ptr[name.len - 1] == ']';
}

/* Whether its sources are files, named by whole paths that other modules may hold too. */
static inline bool fsvg_is_bundled(const fsvg_module *module)
{
    return module->kind == FSVG_MODULE_SCRIPT || module->kind == FSVG_MODULE_STYLE;
}

/* Whether any of its bytes have an owner. */
bool fsvg_module_is_mapped(const fsvg_module *module);
/* Adds a source of size 0, whose id is the length of `sources` before. The name is not copied. */
fsvg_status fsvg_module_add_source(fsvg_arena *arena, fsvg_module *module, fsvg_str name,
                                   uint32_t parent);
/* Adds to the section of this name. FSVG_ERR_OVERFLOW past FSVG_MAX_BUNDLE_BYTES. */
fsvg_status fsvg_module_add_section(fsvg_arena *arena, fsvg_module *module, fsvg_str name,
                                    uint64_t size);
/* DWARF's, and the relocations and indexes of those. */
bool fsvg_is_debug_section(fsvg_str name);
/* Gives the next `length` bytes of the module to a source, as a run and in its raw size. */
fsvg_status fsvg_module_add_run(fsvg_arena *arena, fsvg_module *module, uint32_t source,
                                uint64_t length);
/* Sets the size of every source with children, and of the module, from the sources without.
 * FSVG_ERR_OVERFLOW past FSVG_MAX_BUNDLE_BYTES. */
fsvg_status fsvg_module_add_up(fsvg_module *module);
/* Turns a list's bare numbers into bytes, `unit` for each. FSVG_ERR_OVERFLOW as above. */
fsvg_status fsvg_module_give_unit(fsvg_module *module, int64_t unit);
/* Shares `amount` among the sources as their sizes in `by` are, to the byte, and adds up. */
fsvg_status fsvg_module_share_out(fsvg_module *module, fsvg_size_metric metric, int64_t amount,
                                  fsvg_size_metric by);

#endif
