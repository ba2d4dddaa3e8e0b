/* What a recording says of itself: its events, its machine and the builds that ran. A file keeps
 * this before and after its records, and a pipe in the first of them. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_HEADER_H
#define FSVG_READ_PROFILE_PERF_DATA_HEADER_H

#include "base/input.h"
#include "base/map.h"
#include "read/profile/perf/data/attr.h"

#define FSVG_PERF_MAGIC "PERFILE2"
#define FSVG_PERF_BIG_ENDIAN_MAGIC "2ELIFREP"

typedef struct fsvg_perf_build {
    fsvg_str path, id; /* the id's bytes */
} fsvg_perf_build;

/* Set the first two and leave the rest zero. Free `arena` at the end. */
typedef struct fsvg_perf_recording {
    fsvg_input *in;
    fsvg_error *err;
    fsvg_arena arena;

    bool is_swapped, is_pipe;
    bool is_cut;
    uint64_t end; /* the offset at which the records end; UINT64_MAX for that of the input */
    FSVG_VEC(fsvg_perf_attr *) attrs;
    fsvg_map attr_by_id;
    FSVG_VEC(fsvg_perf_build) builds;
    fsvg_str host, release, architecture;
    uint32_t next_tid_at; /* where sched:sched_switch keeps it, or 0 */
} fsvg_perf_recording;

/* Leaves the input at the first record. */
fsvg_status fsvg_perf_read_header(fsvg_perf_recording *recording);

/* The same facts, from a pipe's records. */
fsvg_status fsvg_perf_add_attr(fsvg_perf_recording *recording, fsvg_perf_cursor *attr,
                               fsvg_perf_cursor *ids);
fsvg_status fsvg_perf_add_feature(fsvg_perf_recording *recording, uint64_t feature,
                                  fsvg_perf_cursor *in);
fsvg_status fsvg_perf_name_event(fsvg_perf_recording *recording, uint64_t id, fsvg_str name);
void fsvg_perf_read_tracing_data(fsvg_perf_recording *recording, fsvg_str data);
fsvg_perf_build fsvg_perf_take_build(fsvg_perf_cursor *in, fsvg_perf_tag tag);

/* NULL when no event has this id. */
const fsvg_perf_attr *fsvg_perf_find_attr(const fsvg_perf_recording *recording, uint64_t id);

/* Fails for something that only perf decodes, and gives the command. */
fsvg_status fsvg_perf_refuse(const fsvg_perf_recording *recording, const char *what,
                             const char *options);

#endif
