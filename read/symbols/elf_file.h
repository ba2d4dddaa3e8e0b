/* The inside of an ELF file, for the files that call libelf and libdw. */
#ifndef FSVG_READ_SYMBOLS_ELF_FILE_H
#define FSVG_READ_SYMBOLS_ELF_FILE_H

#include "read/symbols/elf.h"
#include "read/symbols/spans.h"

struct fsvg_elf {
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
    fsvg_spans functions; /* each with the index of its symbol */
};

#ifdef FSVG_HAVE_ELF

#include <gelf.h>
#include <inttypes.h>

#define FSVG_ELF_DAMAGED(elf, err, offset, part)                                                   \
    fsvg_fail((err), FSVG_ERR_SYNTAX, "%s: at byte %" PRIu64 ": cannot read %s: %s", (elf)->path,  \
              (elf)->start + (offset), part, elf_errmsg(-1))

/* The next section of this type after `section`, which is NULL at the start and at the end. */
static inline Elf_Scn *fsvg_elf_next_section(const fsvg_elf *elf, Elf_Scn *section, GElf_Word type,
                                             GElf_Shdr *header)
{
    while ((section = elf_nextscn(elf->handle, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            break;
    return section;
}

#endif
#endif
