/* Bytes that have no name, but belong to code or data that has an owner. Each function appends
 * sorted spans with the ids that `owned` has. */
#ifndef FSVG_READ_SIZE_BINARY_OWNERS_BELONGINGS_H
#define FSVG_READ_SIZE_BINARY_OWNERS_BELONGINGS_H

#include "base/map.h"
#include "read/symbols/elf.h"
#include "read/symbols/spans.h"

/* The entries that unwinders and exception handlers keep for each function. */
fsvg_status fsvg_find_unwind_entries(const fsvg_elf *elf, const fsvg_spans *owned,
                                     fsvg_arena *arena, fsvg_spans *found);

/* String literals, jump tables and other constants that no symbol covers, by what refers to them.
 */
fsvg_status fsvg_find_constants(const fsvg_elf *elf, const fsvg_elf_symbols *symbols,
                                const fsvg_elf_relocations *relocations, const fsvg_spans *owned,
                                fsvg_arena *arena, fsvg_spans *found);

#endif
