/* Divides one ELF file, alone or in an archive, among the sources of a module. Every byte is
 * counted once: where parts overlap, for the one that starts first. */
#ifndef FSVG_READ_SIZE_BINARY_OBJECT_H
#define FSVG_READ_SIZE_BINARY_OBJECT_H

#include "read/size/binary/firmware.h"
#include "read/size/binary/owners/owner.h"
#include "read/size/hierarchy.h"

typedef struct fsvg_object_plan {
    fsvg_size_reader *reader;
    fsvg_hierarchy *tree;
    const fsvg_elf *elf;
    fsvg_str member;                 /* its name in an archive, or empty */
    const fsvg_elf_symbols *symbols; /* by address, and with this file's section indexes */
    const fsvg_firmware *firmware;   /* NULL unless flash and RAM are wanted */
    /* NULL unless it is divided by file. An object's one owner has all of it, and no spans. */
    const fsvg_byte_owners *owners;
    bool is_go;
} fsvg_object_plan;

fsvg_status fsvg_divide_object(const fsvg_object_plan *plan, fsvg_arena *arena);

/* Weighs what is no part of the program itself, such as a table of headers. */
fsvg_status fsvg_add_overhead(fsvg_hierarchy *tree, fsvg_str name, uint64_t size);

#endif
