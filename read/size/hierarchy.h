/* Builds the nested sources of a module, finding each by its parent and its name. */
#ifndef FSVG_READ_SIZE_HIERARCHY_H
#define FSVG_READ_SIZE_HIERARCHY_H

#include "read/size/format.h"

#define FSVG_UNNAMED "[unnamed]"

/* Set `arena` and `module`, which has no sources yet; leave the rest zero. */
typedef struct fsvg_hierarchy {
    fsvg_arena *arena;
    fsvg_module *module;
    fsvg_ids table_of; /* by parent plus one: its place in `tables` plus one, or 0 */
    FSVG_VEC(struct fsvg_child_table) tables;
} fsvg_hierarchy;

/* Adds the one module that the reader's path stands for, and begins its sources. */
fsvg_status fsvg_hierarchy_begin(fsvg_size_reader *reader, fsvg_hierarchy *tree);

/* Replaces `*source` with its child of this name, which is copied. Start from FSVG_NONE. */
fsvg_status fsvg_hierarchy_descend(fsvg_hierarchy *tree, fsvg_str name, uint32_t *source);
/* Descends by each part of a path, but for empty ones and `.`. */
fsvg_status fsvg_hierarchy_follow(fsvg_hierarchy *tree, fsvg_str path, uint32_t *source);
/* As descending, for a source that stays childless, even if a namesake beside it gets children. */
fsvg_status fsvg_hierarchy_leaf(fsvg_hierarchy *tree, fsvg_str name, uint32_t *source);

/* FSVG_ERR_OVERFLOW past FSVG_MAX_BUNDLE_BYTES. */
fsvg_status fsvg_hierarchy_weigh(fsvg_hierarchy *tree, uint32_t source, uint64_t raw,
                                 uint64_t memory);
fsvg_status fsvg_hierarchy_weigh_all(fsvg_hierarchy *tree, uint32_t source, const fsvg_sizes *size);
/* Weighs a leaf under `parent`, unless it would be empty. */
fsvg_status fsvg_hierarchy_add(fsvg_hierarchy *tree, uint32_t parent, fsvg_str name, uint64_t raw,
                               uint64_t memory);

/* Moves what a source with children weighs itself into one more child, named `own`, and adds up. */
fsvg_status fsvg_hierarchy_finish(fsvg_hierarchy *tree, fsvg_str own);

/* Sizes in memory, flash and RAM are reported only when asked for. */
static inline bool fsvg_wants_metric(const fsvg_read_options *options, fsvg_size_metric metric)
{
    return fsvg_str_is(fsvg_str_of(options->metric), fsvg_size_metric_name(metric));
}

#endif
