/* An image that is an ELF file, with its debug file: what is at each address of it. */
#ifndef FSVG_READ_SYMBOLS_OBJECT_H
#define FSVG_READ_SYMBOLS_OBJECT_H

#include "base/map.h"
#include "read/symbols/dwarf/dwarf.h"
#include "read/symbols/locate.h"

/* Set the first four and leave the rest zero. Without files, nothing is known of any address. */
typedef struct fsvg_object {
    fsvg_arena *arena;
    fsvg_error *err;
    fsvg_image_kind kind; /* which says how addresses count */
    fsvg_image_files files;

    fsvg_dwarf *code_dwarf, *symbols_dwarf; /* the second only if the files are two */
    bool has_read_imports;
    fsvg_elf_relocations relocations;
    fsvg_map relocation_by_address;
} fsvg_object;

/* Appends the function and, if it `wants_source`, those inlined there. */
fsvg_status fsvg_object_frames_at(fsvg_object *object, uint64_t address, bool wants_source,
                                  fsvg_source_frames *frames, uint64_t *offset);
fsvg_status fsvg_object_rule_at(fsvg_object *object, uint64_t address,
                                const fsvg_unwind_rule **rule);
void fsvg_object_close(fsvg_object *object);

#endif
