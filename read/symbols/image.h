/* An image is code that a process had mapped, as the recording describes it. */
#ifndef FSVG_READ_SYMBOLS_IMAGE_H
#define FSVG_READ_SYMBOLS_IMAGE_H

#include "base/str.h"

typedef enum fsvg_image_kind {
    /* A program, a library or a file from `perf inject --jit`. Addresses are offsets in the file:
     * the process's address, less the mapping's start, plus the mapping's offset. */
    FSVG_IMAGE_FILE,
    /* The same, with addresses that count from its first segment, as samply's do. */
    FSVG_IMAGE_RELATIVE,
    FSVG_IMAGE_VDSO,   /* offsets from its start */
    FSVG_IMAGE_KERNEL, /* with its modules and BPF programs; addresses as sampled */
    FSVG_IMAGE_JIT,    /* the path is /tmp/perf-PID.map; addresses as sampled */
} fsvg_image_kind;

typedef struct fsvg_image {
    fsvg_image_kind kind;
    fsvg_str path;
    fsvg_str build_id; /* in hex; empty when the recording has none */
    /* Seconds since 1970 at which the recording had ended. An image with no build id is taken from
     * its path unless the file changed after that. 0 means that another machine recorded it, so
     * that nothing here is trusted without a build id. */
    int64_t recorded_at;
    /* Of the file that was mapped, or 0. Without a build id, they tell it from a later one. */
    uint64_t inode;
    uint32_t generation;
    /* Kernel and vDSO with no build id: what `uname -r` said, if the recording has it. */
    fsvg_str kernel_release;
    /* The kernel moves at each boot. perf's mapping `[kernel.kallsyms]_text` names one symbol, and
     * has its address for an offset. */
    fsvg_str anchor;
    uint64_t anchor_address;
    uint64_t end_address; /* of that mapping, or 0 */
} fsvg_image;

typedef struct fsvg_source_frame {
    fsvg_str name;   /* mangled, where the file has it so */
    fsvg_str file;   /* that defines the function; empty when unknown */
    fsvg_str module; /* a kernel module's name, as `[ext4]`; otherwise empty */
    /* In `file`, or 0: the line that is running or calling, and the function's first. */
    uint32_t line, first_line;
} fsvg_source_frame;

#endif
