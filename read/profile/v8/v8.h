/* V8's call trees and samples, as .cpuprofile and .heapprofile files and traces hold them. */
#ifndef FSVG_READ_PROFILE_V8_V8_H
#define FSVG_READ_PROFILE_V8_V8_H

#include "read/profile/json_reader.h"
#include "read/profile/line_counts.h"
#include "read/profile/sites.h"

typedef struct fsvg_v8_node {
    uint32_t id, parent_id; /* the file's; either may be FSVG_NONE */
    uint32_t parent;        /* an index; FSVG_NONE for a root, and until it is known */
    uint32_t site;
    fsvg_counted_lines ticks; /* its `positionTicks` */
    int64_t self;             /* `hitCount` or `selfSize` */
} fsvg_v8_node;

typedef struct fsvg_v8_edge {
    uint32_t parent_id, child_id;
} fsvg_v8_edge;

/* The zero value is empty. Times are nanoseconds. */
typedef struct fsvg_v8_profile {
    FSVG_VEC(fsvg_v8_node) nodes;
    FSVG_VEC(fsvg_v8_edge) edges;
    fsvg_line_counts ticks;
    fsvg_ids samples;   /* node ids */
    fsvg_ids lines;     /* by sample, as traces give them; may be empty */
    fsvg_int64s deltas; /* the gap before each sample */
    int64_t start, end;
    bool has_old_clock; /* deltas run from 0, and `start` and `end` are too coarse to use */
    bool is_heap;
} fsvg_v8_profile;

/* Reads the value of the cursor's key, if that is one of a profile's. */
fsvg_status fsvg_v8_read_member(fsvg_reader *reader, fsvg_json *json, fsvg_sites *sites,
                                fsvg_v8_profile *v8);

/* Where samples can fall: first each node, by its index, and then lines within nodes. */
typedef struct fsvg_v8_stacks {
    fsvg_reader *reader;
    fsvg_sites *sites;
    fsvg_v8_profile *tree;
    fsvg_map index_by_id, by_line;
    FSVG_VEC(fsvg_sample) places;
} fsvg_v8_stacks;

fsvg_status fsvg_v8_make_stacks(fsvg_reader *reader, fsvg_sites *sites, fsvg_v8_profile *v8,
                                fsvg_v8_stacks *stacks);
/* Replaces the node id of each sample with its place, at a line if that is known and wanted. */
fsvg_status fsvg_v8_place_samples(fsvg_v8_stacks *stacks, fsvg_v8_profile *v8);

/* A thread that was sampled, perhaps by several profiles. */
typedef struct fsvg_v8_thread {
    uint32_t labels;
    bool has_samples;
    int64_t last_time;
} fsvg_v8_thread;

/* Records the samples of `v8`, using them up, but not those in a time that the thread's earlier
 * profiles cover. Each weighs the gap to the next, and the last the gap to the end, if that is
 * known. Adds the metrics, and makes one the default. */
fsvg_status fsvg_v8_record_samples(fsvg_v8_stacks *stacks, fsvg_v8_profile *v8,
                                   fsvg_v8_thread *thread);
/* Records each node's own weight. */
fsvg_status fsvg_v8_record_nodes(const fsvg_v8_stacks *stacks, uint32_t metric);

#endif
