/* ELF files as plain tables. Only this folder touches libelf, and a build without it fails to open
 * them, saying why. All that is handed out lasts until the file is closed. */
#ifndef FSVG_READ_SYMBOLS_ELF_H
#define FSVG_READ_SYMBOLS_ELF_H

#include "base/arena.h"

typedef struct fsvg_elf fsvg_elf;

/* A part of the file that is loaded into memory. */
typedef struct fsvg_elf_segment {
    uint64_t offset, file_size;
    uint64_t address, memory_size;
    uint64_t load_address; /* where firmware stores it, to be copied to `address` */
    uint64_t alignment;
} fsvg_elf_segment;

typedef FSVG_VEC(fsvg_elf_segment) fsvg_elf_segments;

typedef struct fsvg_elf_symbol {
    fsvg_str name; /* still mangled */
    uint64_t address, size;
    uint32_t section; /* an index into the section headers; 0 for absolute and common symbols */
    uint32_t object;  /* equal for the static symbols of one source file; 0 for others */
    bool is_function, is_local, is_weak, is_thread_local;
    bool is_label; /* of assembly, with no type and no size */
} fsvg_elf_symbol;

typedef FSVG_VEC(fsvg_elf_symbol) fsvg_elf_symbols;

typedef struct fsvg_elf_section {
    fsvg_str name;
    uint64_t offset, file_size;
    uint64_t address, memory_size; /* in an object, symbols count from an address of 0 */
    uint64_t alignment;
    uint32_t relocated; /* the section that these are the relocations of, or 0 */
    bool is_loaded, is_code, is_writable, is_thread_local;
} fsvg_elf_section;

typedef struct fsvg_elf_relocation {
    uint64_t address, addend; /* without a symbol, the addend is the address that is stored */
    fsvg_str symbol;
    uint32_t section, index; /* where the entry itself lies */
} fsvg_elf_relocation;

typedef FSVG_VEC(fsvg_elf_relocation) fsvg_elf_relocations;

/* Those whose instructions we know something of. */
typedef enum fsvg_machine {
    FSVG_MACHINE_OTHER,
    FSVG_MACHINE_X86_64,
    FSVG_MACHINE_AARCH64,
    FSVG_MACHINE_ARM,
} fsvg_machine;

typedef struct fsvg_elf_range {
    uint64_t offset, size;
} fsvg_elf_range;

/* Where everything lies. All of it is inside the file, though parts may overlap. */
typedef struct fsvg_elf_layout {
    fsvg_elf_range file_header, program_headers, section_headers;
    FSVG_VEC(fsvg_elf_section) sections; /* by index */
    fsvg_machine machine;
    size_t word_size;
    bool is_object, is_stripped, is_big_endian;
    bool is_relocatable; /* so its code holds no absolute addresses */
} fsvg_elf_layout;

/* Reads only the headers and notes, and checks that the file is whole. FSVG_ERR_FORMAT means that
 * this is not an ELF file, and FSVG_ERR_USAGE that there is no libelf. Close `*elf` whatever
 * the outcome. */
fsvg_status fsvg_elf_open(const char *path, fsvg_elf **elf, fsvg_error *err);
/* The same for a file in memory, which must outlive it. Messages count bytes from `start`, for a
 * member of an archive. */
fsvg_status fsvg_elf_open_bytes(const char *name, fsvg_str bytes, uint64_t start, fsvg_elf **elf,
                                fsvg_error *err);
void fsvg_elf_close(fsvg_elf *elf); /* accepts NULL */

const char *fsvg_elf_path(const fsvg_elf *elf);
fsvg_str fsvg_elf_bytes(const fsvg_elf *elf);
const fsvg_elf_layout *fsvg_elf_layout_of(const fsvg_elf *elf);
/* In lower-case hex; empty when the file has none. */
fsvg_str fsvg_elf_build_id(const fsvg_elf *elf);
fsvg_status fsvg_build_id_text(fsvg_arena *arena, fsvg_str bytes, fsvg_str *text);
/* In the file's order, which is by address. Profilers count relative addresses from the first. */
const fsvg_elf_segments *fsvg_elf_loaded_segments(const fsvg_elf *elf);

bool fsvg_elf_has_dwarf(const fsvg_elf *elf);
/* What `objcopy --only-keep-debug` writes: a program's sections, without their code. */
bool fsvg_elf_is_debug_only(const fsvg_elf *elf);

/* Both find only sections with bytes in the file, and otherwise give NULL. */
const fsvg_elf_section *fsvg_elf_find_section(const fsvg_elf *elf, const char *name);
const fsvg_elf_section *fsvg_elf_section_at(const fsvg_elf *elf, uint64_t address);
fsvg_str fsvg_elf_section_bytes(const fsvg_elf *elf, const fsvg_elf_section *section); /* or NULL */
/* From a link-time address to the end of its section. */
fsvg_str fsvg_elf_bytes_at(const fsvg_elf *elf, uint64_t address);
/* Up to eight bytes in the file's byte order; 0 if they are not all there. */
uint64_t fsvg_elf_number(const fsvg_elf *elf, fsvg_str bytes, size_t at, size_t size);

/* The named functions and data that the file defines, from its full table or, if it is stripped,
 * its dynamic one. They come by address, and of aliases the best name comes first. */
fsvg_status fsvg_elf_read_symbols(fsvg_elf *elf, const fsvg_elf_symbols **symbols, fsvg_error *err);

/* After fsvg_elf_read_symbols: the source file of a symbol's `object`, often without its folder. */
fsvg_str fsvg_elf_object_name(const fsvg_elf *elf, uint32_t object);

/* After fsvg_elf_read_symbols: the function that holds this link-time address, or NULL. */
const fsvg_elf_symbol *fsvg_elf_function_at(const fsvg_elf *elf, uint64_t address);

/* Appends those with addends that the dynamic linker applies. */
fsvg_status fsvg_elf_read_relocations(const fsvg_elf *elf, fsvg_arena *arena,
                                      fsvg_elf_relocations *relocations);

#endif
