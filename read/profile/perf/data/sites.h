/* A site is an address in a module. A recording has millions of frames and few sites, so stacks are
 * made of sites, and each is named, and asked for its unwind rule, once. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_SITES_H
#define FSVG_READ_PROFILE_PERF_DATA_SITES_H

#include "read/profile/perf/data/chunk.h"
#include "read/profile/perf/data/header.h"
#include "read/profile/perf/data/space.h"
#include "read/symbols/symbolizer.h"

/* The modules and the sites that always exist. */
enum {
    FSVG_PERF_NO_MODULE,
    FSVG_PERF_KERNEL,
    FSVG_PERF_GUEST,
};

enum {
    FSVG_PERF_TRUNCATED_SITE,
    FSVG_PERF_LIMIT_SITE, /* the same, if the kernel's limit was what it seemed */
    FSVG_PERF_FIRST_ADDRESS_SITE,
};

typedef struct fsvg_perf_module {
    fsvg_image image;
    bool has_image;    /* that could name it */
    uint32_t image_id; /* FSVG_NONE until a sample falls in it */
    fsvg_map site_by_address;
} fsvg_perf_module;

typedef struct fsvg_perf_site {
    uint64_t address;
    const fsvg_unwind_rule *rule;
    uint32_t module;
    bool knows_rule;
} fsvg_perf_site;

typedef struct fsvg_perf_recent_site {
    uint64_t address;
    uint32_t version, site;
} fsvg_perf_recent_site;

enum {
    FSVG_PERF_RECENT_BITS = 16
};

typedef struct fsvg_perf_sites {
    fsvg_arena *arena;
    const fsvg_perf_recording *recording;
    fsvg_symbolizer *symbolizer;
    bool keeps_unmapped; /* such addresses are mostly noise, and without end */

    fsvg_intern module_keys, built_paths;
    fsvg_strs build_ids; /* by built path */
    FSVG_VEC(fsvg_perf_module) modules;
    FSVG_VEC(fsvg_perf_site) list;
    fsvg_perf_recent_site *recent; /* by a hash of the address and its space's version */
    bool exceeds_limit;            /* some chain is longer than the kernel's limit seemed to be */
} fsvg_perf_sites;

/* Set the first four and leave the rest zero. */
fsvg_status fsvg_perf_init_sites(fsvg_perf_sites *sites);

fsvg_status fsvg_perf_note_build(fsvg_perf_sites *sites, fsvg_perf_build build);
fsvg_status fsvg_perf_note_kernel(fsvg_perf_sites *sites, const fsvg_perf_raw_mapping *raw);
/* Finds the module that the process mapped, or adds it. */
fsvg_status fsvg_perf_describe_mapping(fsvg_perf_sites *sites, uint32_t pid,
                                       const fsvg_perf_raw_mapping *raw,
                                       fsvg_perf_mapping *mapping);

fsvg_status fsvg_perf_look_up_site(fsvg_perf_sites *sites, const fsvg_perf_space *space,
                                   uint64_t address, uint32_t *site);

static inline fsvg_status fsvg_perf_find_site(fsvg_perf_sites *sites, const fsvg_perf_space *space,
                                              uint64_t address, uint32_t *site)
{
    uint64_t hash = (address + ((uint64_t)space->version << 40)) * 0x9E3779B97F4A7C15U;
    fsvg_perf_recent_site *recent = &sites->recent[hash >> (64 - FSVG_PERF_RECENT_BITS)];
    if (recent->address != address || recent->version != space->version) {
        FSVG_TRY(fsvg_perf_look_up_site(sites, space, address, site));
        *recent = (fsvg_perf_recent_site){address, space->version, *site};
    }
    *site = recent->site;
    return FSVG_OK;
}

/* NULL where there is none. */
fsvg_status fsvg_perf_rule_at(fsvg_perf_sites *sites, uint32_t site, const fsvg_unwind_rule **rule);

#endif
