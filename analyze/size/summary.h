/* The sums and rankings of a traced bundle, from which every size report is written. Lists come
 * largest first in the metric shown, and then by name. */
#ifndef FSVG_ANALYZE_SIZE_SUMMARY_H
#define FSVG_ANALYZE_SIZE_SUMMARY_H

#include "model/bundle.h"

/* A route, or a lazy entry. */
typedef struct fsvg_route_summary {
    fsvg_str name;
    uint32_t id; /* in the bundle */
    fsvg_sizes size, lazy_size, by_kind[FSVG_MODULE_KINDS];
    double share; /* of `transfer` bytes, a module that n routes load counting 1/n */
    fsvg_ids modules, lazy;
} fsvg_route_summary;

/* Something that may be there more than once. All copies but the largest are waste. */
typedef struct fsvg_copies {
    fsvg_str name;
    fsvg_sizes size, wasted; /* of all the copies */
    fsvg_ids modules;        /* those that hold them */
} fsvg_copies;

typedef struct fsvg_package_copy {
    fsvg_str folder, version;
    fsvg_sizes size;
} fsvg_package_copy;

typedef struct fsvg_package_summary {
    fsvg_str name;
    fsvg_sizes size, wasted;
    FSVG_VEC(fsvg_package_copy) copies;
    fsvg_ids modules; /* those that hold some of it, largest first */
} fsvg_package_summary;

typedef FSVG_VEC(fsvg_copies) fsvg_copies_list;

/* How much of a package is in some modules, in the metric shown. */
typedef struct fsvg_package_part {
    uint32_t package; /* among the summary's */
    int64_t bytes;
} fsvg_package_part;

typedef FSVG_VEC(fsvg_package_part) fsvg_package_parts;

typedef struct fsvg_size_summary {
    const fsvg_bundle *bundle;
    bool has[FSVG_SIZE_METRICS];
    bool has_no_unit;
    fsvg_size_metric metric;   /* the one shown */
    fsvg_size_metric transfer; /* gzip, or raw when that is not known */

    fsvg_sizes total, all;         /* of `loaded`, and of `reachable` */
    fsvg_ids loaded, lazy, unused; /* modules; `lazy` has the untraced ones too */
    fsvg_ids reachable;            /* `loaded` and `lazy` */
    fsvg_sizes unused_size;
    int64_t debug_bytes;                         /* raw: the debug sections of `loaded` */
    int64_t packed_bytes;                        /* of the only module, if it is a tar */
    fsvg_sizes widely_lazy;                      /* of the lazy modules that no route lists */
    int64_t script_bytes, unmapped_script_bytes; /* raw, among `reachable` */
    FSVG_VEC(fsvg_route_summary) routes, entries;
    fsvg_ids assets;
    int64_t asset_bytes;
    fsvg_package_parts *packages_in; /* by module */
    FSVG_VEC(fsvg_package_summary) packages;
    fsvg_copies_list twins;   /* modules with equal bytes; by waste */
    fsvg_copies_list repeats; /* sources in several modules; by waste */
} fsvg_size_summary;

/* `metric` is a name, or NULL for gzip where known. `summary` lives as long as `arena`. */
fsvg_status fsvg_summarize_sizes(const fsvg_bundle *bundle, const char *metric, fsvg_arena *arena,
                                 fsvg_size_summary *summary, fsvg_error *err);

/* A source outside the package that imports it, in its largest module; empty if none is known. */
fsvg_str fsvg_importer_of_package(const fsvg_size_summary *summary, uint32_t package);

/* The packages in some modules. */
fsvg_status fsvg_sum_packages(const fsvg_size_summary *summary, fsvg_ids modules, fsvg_arena *arena,
                              fsvg_package_parts *parts);

/* A module's sources as a tree with the largest siblings first. */
typedef struct fsvg_source_order {
    uint32_t first;               /* at the top; FSVG_NONE here and below when there is none */
    uint32_t *first_child, *next; /* by source */
} fsvg_source_order;

fsvg_status fsvg_order_sources(const fsvg_module *module, fsvg_size_metric metric,
                               fsvg_arena *arena, fsvg_source_order *order);

typedef struct fsvg_source_id {
    uint32_t module, source;
} fsvg_source_id;

typedef FSVG_VEC(fsvg_source_id) fsvg_source_ids;

static inline const fsvg_source *fsvg_source_at(const fsvg_bundle *bundle, fsvg_source_id id)
{
    return &bundle->modules.items[id.module].sources.items[id.source];
}

/* The `count` largest sources that `accepts` takes; of equals, the earlier. */
fsvg_status fsvg_largest_sources(const fsvg_bundle *bundle, fsvg_size_metric metric, size_t count,
                                 bool (*accepts)(const fsvg_module *, const fsvg_source *),
                                 fsvg_arena *arena, fsvg_source_ids *largest);

/* Appends the names from the top of the module down to the source, with a slash between them. */
fsvg_status fsvg_append_source_path(const fsvg_module *module, uint32_t source, fsvg_arena *arena,
                                    fsvg_buffer *path);

#endif
