/* What each section takes of flash and of RAM.
 *
 * A section runs at one address, and if it is initialised data it is stored at another. Those
 * places fall into regions: the ones in the linker's map or, without it, each run of sections with
 * no more than alignment between them. A region is RAM if something is copied to it or zeroed in
 * it. As the linker does, a region is counted up to its last byte, with the gaps. */
#ifndef FSVG_READ_SIZE_BINARY_FIRMWARE_H
#define FSVG_READ_SIZE_BINARY_FIRMWARE_H

#include "read/symbols/elf.h"
#include "read/symbols/spans.h"

typedef struct fsvg_placement {
    bool is_in_flash, is_in_ram;
} fsvg_placement;

typedef struct fsvg_firmware {
    fsvg_placement *sections; /* by index */
    uint64_t flash_gaps, ram_gaps;
    /* A gap that may lie inside a region or between two, and is not counted; NULL for none. */
    const fsvg_elf_section *after_doubtful_gap;
    uint64_t doubtful_gap;
} fsvg_firmware;

/* `regions` are sorted, and may be empty. */
fsvg_status fsvg_place_firmware(const fsvg_elf *elf, const fsvg_spans *regions, fsvg_arena *arena,
                                fsvg_firmware *firmware);

#endif
