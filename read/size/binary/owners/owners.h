/* Finds owners from the surest evidence to the least sure, and each byte keeps its first: the code
 * of each compile unit, the linker's map, the definitions of variables, and last the tables and
 * constants that belong to code with an owner. */
#ifndef FSVG_READ_SIZE_BINARY_OWNERS_OWNERS_H
#define FSVG_READ_SIZE_BINARY_OWNERS_OWNERS_H

#include "read/size/binary/linker_map.h"
#include "read/size/binary/owners/owner.h"

typedef struct fsvg_owner_evidence {
    const fsvg_elf *code, *debug;    /* may be one file */
    const fsvg_elf_symbols *symbols; /* of `debug` */
    const fsvg_linker_map *map;      /* or NULL */
} fsvg_owner_evidence;

/* Adds to what `owners` has. Its texts last as long as `arena` and the map. */
fsvg_status fsvg_find_byte_owners(const fsvg_owner_evidence *evidence, fsvg_arena *arena,
                                  fsvg_byte_owners *owners, fsvg_error *err);

#endif
