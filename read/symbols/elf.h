/* ELF files as plain tables. Nothing else touches libelf, and a build without it fails to open
 * them, saying why. All that is handed out lasts until the file is closed. */
#ifndef FSVG_READ_SYMBOLS_ELF_H
#define FSVG_READ_SYMBOLS_ELF_H

#include "base/arena.h"

typedef struct fsvg_elf fsvg_elf;

/* A part of the file that is loaded into memory. */
typedef struct fsvg_elf_segment {
    uint64_t offset, file_size;
    uint64_t address, memory_size;
} fsvg_elf_segment;

typedef FSVG_VEC(fsvg_elf_segment) fsvg_elf_segments;

typedef struct fsvg_elf_symbol {
    fsvg_str name; /* still mangled */
    uint64_t address, size;
    uint32_t section; /* an index into the section headers; 0 for absolute and common symbols */
    bool is_function, is_local;
} fsvg_elf_symbol;

typedef FSVG_VEC(fsvg_elf_symbol) fsvg_elf_symbols;

typedef struct fsvg_elf_section {
    fsvg_str name;
    uint64_t offset, file_size;
    uint64_t address, memory_size; /* in an object, symbols count from an address of 0 */
    uint64_t alignment;
    uint32_t relocated; /* the section that these are the relocations of, or 0 */
} fsvg_elf_section;

typedef struct fsvg_elf_range {
    uint64_t offset, size;
} fsvg_elf_range;

/* Where everything lies. All of it is inside the file, though parts may overlap. */
typedef struct fsvg_elf_layout {
    fsvg_elf_range file_header, program_headers, section_headers;
    FSVG_VEC(fsvg_elf_section) sections; /* by index */
    bool is_object, is_stripped;
} fsvg_elf_layout;

/* Reads only the headers and notes. FSVG_ERR_FORMAT means that this is not an ELF file, and
 * FSVG_ERR_USAGE that this build has no libelf. Close `*elf` whatever the outcome. */
fsvg_status fsvg_elf_open(const char *path, fsvg_elf **elf, fsvg_error *err);
/* The same for a file in memory, which must outlive it. It is also checked for being whole, and
 * its layout is read. Messages count bytes from `start`, for a member of an archive. */
fsvg_status fsvg_elf_open_bytes(const char *name, fsvg_str bytes, uint64_t start, fsvg_elf **elf,
                                const fsvg_elf_layout **layout, fsvg_error *err);
void fsvg_elf_close(fsvg_elf *elf); /* accepts NULL */

/* In lower-case hex; empty when the file has none. */
fsvg_str fsvg_elf_build_id(const fsvg_elf *elf);
/* In the file's order, which is by address. Profilers count relative addresses from the first. */
const fsvg_elf_segments *fsvg_elf_loaded_segments(const fsvg_elf *elf);

/* The named functions and data that the file defines, from its full table or, if it is stripped,
 * its dynamic one. They come by address, and of aliases the best name comes first. */
fsvg_status fsvg_elf_read_symbols(fsvg_elf *elf, const fsvg_elf_symbols **symbols, fsvg_error *err);

/* After fsvg_elf_read_symbols: the function that holds this link-time address, or NULL. */
const fsvg_elf_symbol *fsvg_elf_function_at(const fsvg_elf *elf, uint64_t address);

#endif
