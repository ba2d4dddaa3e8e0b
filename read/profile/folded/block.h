/* Splits a block of folded lines into frames, on one thread, as fast as such text allows. */
#ifndef FSVG_READ_PROFILE_FOLDED_BLOCK_H
#define FSVG_READ_PROFILE_FOLDED_BLOCK_H

#include "read/profile/folded/folded.h"

enum {
    FSVG_FOLDED_LANES = 8,
    FSVG_FOLDED_TOO_DEEP = FSVG_MAX_DEPTH + 1, /* where splitting a line stops */
};

typedef struct fsvg_folded_line {
    fsvg_str text, count;
    fsvg_folded_kind kind;
    bool has_two_counts;
    uint32_t depth, shared; /* as in fsvg_path */
} fsvg_folded_line;

/* A run of the block's lines. The lanes, in order, are the block. */
typedef struct fsvg_folded_lane {
    FSVG_VEC(fsvg_folded_line) lines;
    fsvg_ids frames; /* of each line in turn, root first */

    fsvg_str unread;
    fsvg_str stack; /* of the line being split, of which `depth` names take `done` bytes */
    size_t done, depth;
    FSVG_VEC(struct fsvg_folded_level) levels;
    fsvg_ids level_frames;
    uint32_t caller, guess, attempt;
} fsvg_folded_lane;

/* The zero value has seen no names. */
typedef struct fsvg_folded_block {
    fsvg_folded_lane lanes[FSVG_FOLDED_LANES];
    FSVG_VEC(uint64_t) names; /* records, each known by its index here */
    fsvg_map name_by_hash;
} fsvg_folded_block;

/* Fills the lanes. A name that has no frame yet gets a stand-in. */
fsvg_status fsvg_folded_split_block(fsvg_folded_block *block, fsvg_arena *arena, fsvg_str lines);
/* Adds those names to the profile, in the order of the text, and replaces their stand-ins. */
fsvg_status fsvg_folded_add_frames(fsvg_folded_block *block, fsvg_profile *profile);

#endif
