/* The inside of an ELF file, for the files that call libelf and libdw. */
#ifndef FSVG_READ_SYMBOLS_ELF_FILE_H
#define FSVG_READ_SYMBOLS_ELF_FILE_H

#include "read/symbols/elf.h"
#include "read/symbols/spans.h"

#ifdef FSVG_HAVE_ELF

#include "base/library.h"

#include <gelf.h>
#include <inttypes.h>

/* clang-format off */
#define FSVG_LIBELF_FUNCTIONS(F) \
    F(elf_begin) F(elf_cntl) F(elf_end) F(elf_errmsg) F(elf_getdata) F(elf_getdata_rawchunk) \
    F(elf_getphdrnum) F(elf_getscn) F(elf_getshdrnum) F(elf_getshdrstrndx) F(elf_kind) \
    F(elf_memory) F(elf_ndxscn) F(elf_nextscn) F(elf_rawfile) F(elf_strptr) F(elf_version) \
    F(gelf_fsize) F(gelf_getehdr) F(gelf_getnote) F(gelf_getphdr) F(gelf_getrela) \
    F(gelf_getshdr) F(gelf_getsym) F(gelf_getsymshndx)
/* clang-format on */

#endif

struct fsvg_elf {
#ifdef FSVG_HAVE_ELF
    struct {
        FSVG_LIBELF_FUNCTIONS(FSVG_FUNCTION_POINTER)
    } lib;
#endif
    fsvg_arena arena;
    const char *path;
    struct Elf *handle;
    fsvg_str bytes, build_id;
    uint64_t start; /* in the archive that it is a member of */
    fsvg_elf_segments segments;
    uint64_t thread_data; /* the address that thread-local symbols count from */
    fsvg_elf_layout layout;
    bool has_read_symbols;
    fsvg_elf_symbols symbols;
    fsvg_strs objects;    /* by id less one */
    fsvg_spans functions; /* each with the index of its symbol */
};

#ifdef FSVG_HAVE_ELF

#define FSVG_ELF_DAMAGED(elf, err, offset, part)                                                   \
    fsvg_fail((err), FSVG_ERR_SYNTAX, "%s: at byte %" PRIu64 ": cannot read %s: %s", (elf)->path,  \
              (elf)->start + (offset), part, (elf)->lib.elf_errmsg(-1))

/* The next section of this type after `section`, which is NULL at the start and at the end. */
static inline Elf_Scn *fsvg_elf_next_section(const fsvg_elf *elf, Elf_Scn *section, GElf_Word type,
                                             GElf_Shdr *header)
{
    while ((section = elf->lib.elf_nextscn(elf->handle, section)))
        if (elf->lib.gelf_getshdr(section, header) && header->sh_type == type)
            break;
    return section;
}

#endif
#endif
