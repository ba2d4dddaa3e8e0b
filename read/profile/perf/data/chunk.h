/* Records as they are kept between being read and their turn in time: decoded, and packed into
 * chunks that are used again. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_CHUNK_H
#define FSVG_READ_PROFILE_PERF_DATA_CHUNK_H

#include "read/profile/perf/data/attr.h"
#include "read/profile/perf/waits.h"
#include "read/symbols/unwind.h"

/* In a call chain, a number this high says whose addresses follow. */
#define FSVG_PERF_FIRST_CONTEXT ((uint64_t)-4095)
#define FSVG_PERF_KERNEL_CONTEXT ((uint64_t)-128)
#define FSVG_PERF_USER_CONTEXT ((uint64_t)-512)
#define FSVG_PERF_DEFERRED_CONTEXT ((uint64_t)-640) /* a cookie follows instead */
#define FSVG_PERF_GUEST_CONTEXT ((uint64_t)-2048)

typedef enum fsvg_perf_record_kind {
    FSVG_PERF_RECORD_SAMPLE,
    FSVG_PERF_RECORD_DEFERRED,
    FSVG_PERF_RECORD_MAPPING,
    FSVG_PERF_RECORD_BUILD,
    FSVG_PERF_RECORD_NAME,
    FSVG_PERF_RECORD_FORK,
    FSVG_PERF_RECORD_SWITCH, /* or an exit */
} fsvg_perf_record_kind;

/* A sample has several where a group's leader samples for all its events. */
typedef struct fsvg_perf_count {
    const fsvg_perf_attr *attr;
    _Alignas(8) uint64_t period;
} fsvg_perf_count;

typedef struct fsvg_perf_user_stack {
    fsvg_registers registers;
    fsvg_stack_copy copy;
} fsvg_perf_user_stack;

typedef struct fsvg_perf_raw_sample {
    const fsvg_perf_count *counts;
    const uint64_t *chain;            /* innermost first */
    const fsvg_perf_user_stack *user; /* NULL unless it is to be unwound */
    uint64_t context;                 /* of the chain's start */
    uint64_t cookie;                  /* of a deferred part */
    uint32_t count_count, depth;
    uint32_t next_tid; /* FSVG_NONE unless this is sched:sched_switch */
} fsvg_perf_raw_sample;

typedef struct fsvg_perf_raw_mapping {
    fsvg_str path, build_id; /* the id's bytes */
    uint64_t start, size, offset, inode;
    uint32_t generation;
    bool is_kernel;
} fsvg_perf_raw_mapping;

typedef struct fsvg_perf_record {
    struct fsvg_perf_record *next;
    uint64_t time; /* 0 for what perf found at the start */
    fsvg_perf_record_kind kind;
    uint32_t pid, tid;
    union {
        fsvg_perf_raw_sample sample;
        fsvg_perf_raw_mapping mapping; /* of a build, only the first two fields */
        fsvg_str name;
        struct {
            uint32_t pid, tid;
            bool shares_code;
        } parent;
        fsvg_perf_switch change;
    };
} fsvg_perf_record;

enum {
    /* The most that one record takes: it has 16 bits for its size, and decoding adds a little. */
    FSVG_PERF_LARGEST_RECORD = (64 + 1) << 10,
    FSVG_PERF_CHUNK_SIZE = 512 << 10,
};

typedef struct fsvg_perf_chunk {
    fsvg_perf_record *first, *last;
    uint64_t settled; /* no later chunk has a record before this time */
    size_t used;      /* words */
    size_t runs;      /* that still wait in the queue */
    uint64_t words[FSVG_PERF_CHUNK_SIZE / sizeof(uint64_t)];
} fsvg_perf_chunk;

static inline bool fsvg_perf_chunk_is_full(const fsvg_perf_chunk *chunk)
{
    return chunk->used * sizeof *chunk->words > FSVG_PERF_CHUNK_SIZE - FSVG_PERF_LARGEST_RECORD;
}

/* For a part of the next record, in a chunk that was not full. */
static inline void *fsvg_perf_chunk_room(fsvg_perf_chunk *chunk, size_t size)
{
    void *room = chunk->words + chunk->used;
    chunk->used += (size + sizeof *chunk->words - 1) / sizeof *chunk->words;
    return room;
}

static inline fsvg_str fsvg_perf_chunk_copy(fsvg_perf_chunk *chunk, fsvg_str bytes)
{
    char *room = fsvg_perf_chunk_room(chunk, bytes.len);
    return (fsvg_str){bytes.len > 0 ? memcpy(room, bytes.ptr, bytes.len) : room, bytes.len};
}

static inline void fsvg_perf_chunk_add(fsvg_perf_chunk *chunk, const fsvg_perf_record *record)
{
    fsvg_perf_record *added = fsvg_perf_chunk_room(chunk, sizeof *added);
    *added = *record;
    *(chunk->last ? &chunk->last->next : &chunk->first) = added;
    chunk->last = added;
}

#endif
