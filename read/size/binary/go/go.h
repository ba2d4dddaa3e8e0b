/* What a Go program says of itself, stripped or not. Its runtime needs the name, file and extent of
 * every function and the name of every type, and its build information lists its modules. */
#ifndef FSVG_READ_SIZE_BINARY_GO_GO_H
#define FSVG_READ_SIZE_BINARY_GO_GO_H

#include "model/bundle.h"
#include "read/size/binary/owners/owner.h"
#include "read/symbols/elf.h"

#define FSVG_GO_STRINGS "[strings]"

/* A function, a type, a symbol, an embedded file, or a bracketed kind of data. */
typedef struct fsvg_go_thing {
    fsvg_str name; /* as a symbol would have it */
    fsvg_str file; /* without its folder; empty when unknown */
} fsvg_go_thing;

/* Set the first two and leave the rest zero. */
typedef struct fsvg_go {
    fsvg_arena *arena;
    const fsvg_elf *elf;

    fsvg_elf_relocations relocations;
    fsvg_map relocation_at; /* by address */

    bool has_table; /* of a version that we read */
    FSVG_VEC(fsvg_go_thing) things;
    fsvg_spans pieces; /* sorted; a function has its code, and its parts of the runtime's tables */
    uint64_t types, types_end; /* where their descriptors lie */

    fsvg_str main_module;
    fsvg_lookup modules;  /* by path, plain or as symbols escape it: the plain path */
    fsvg_lookup versions; /* by plain path */
} fsvg_go;

static inline bool fsvg_is_built_by_go(const fsvg_elf *elf)
{
    return fsvg_elf_find_section(elf, ".go.buildinfo") != NULL;
}

/* Reads all of it. The pieces are the symbols, and then whatever those leave uncovered. */
fsvg_status fsvg_go_read(fsvg_go *go, const fsvg_elf_symbols *symbols, fsvg_error *err);
/* Gives each piece to its module, package and file. */
fsvg_status fsvg_go_find_owners(const fsvg_go *go, fsvg_byte_owners *owners);
/* Counts the packages of each dependency as one, under its module's path and version. */
fsvg_status fsvg_go_join_modules(const fsvg_go *go, fsvg_bundle *bundle, fsvg_module *module);

#endif
