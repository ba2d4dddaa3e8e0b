/* The code that a process has mapped. A child shares its parent's until either maps more. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_SPACE_H
#define FSVG_READ_PROFILE_PERF_DATA_SPACE_H

#include "base/arena.h"

typedef struct fsvg_perf_mapping {
    uint64_t start, end;
    uint64_t shift; /* added to an address, it gives that within the module */
    uint32_t module;
} fsvg_perf_mapping;

/* NULL is a space with nothing in it. */
typedef struct fsvg_perf_space {
    FSVG_VEC(fsvg_perf_mapping) mappings; /* sorted, and apart */
    uint32_t version; /* above 0. It is that of no other space, nor of this one before a change */
    uint32_t users;
} fsvg_perf_space;

/* Set `arena` and leave the rest zero. */
typedef struct fsvg_perf_spaces {
    fsvg_arena *arena;
    uint32_t last_version;
} fsvg_perf_spaces;

/* Adds a mapping, over whatever was there. */
fsvg_status fsvg_perf_map(fsvg_perf_spaces *spaces, fsvg_perf_space **space,
                          fsvg_perf_mapping added);
/* Gives `*space` up, for a share in `other`. */
void fsvg_perf_replace_space(fsvg_perf_spaces *spaces, fsvg_perf_space **space,
                             fsvg_perf_space *other);
/* NULL where nothing is mapped. */
const fsvg_perf_mapping *fsvg_perf_find_mapping(const fsvg_perf_space *space, uint64_t address);

#endif
