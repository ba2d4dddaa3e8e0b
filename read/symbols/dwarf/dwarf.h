/* An ELF file's debug information and call frame tables, read through libdw as far as they are
 * asked about. What is damaged in them gives no answer. Addresses are link-time ones, and answers
 * last until it is closed. */
#ifndef FSVG_READ_SYMBOLS_DWARF_DWARF_H
#define FSVG_READ_SYMBOLS_DWARF_DWARF_H

#include "read/symbols/elf.h"
#include "read/symbols/image.h"
#include "read/symbols/spans.h"
#include "read/symbols/unwind.h"

typedef struct fsvg_dwarf fsvg_dwarf;

/* Loads libdw and reads nothing yet. Close `*dwarf` whatever the outcome, and before `elf`. */
fsvg_status fsvg_dwarf_open(const fsvg_elf *elf, fsvg_dwarf **dwarf, fsvg_error *err);
void fsvg_dwarf_close(fsvg_dwarf *dwarf); /* accepts NULL */

typedef FSVG_VEC(fsvg_source_frame) fsvg_source_frames;

/* Appends the function at the address, and then those inlined there. Code that has lines but no
 * function, as assembly may, gives one frame with no name. */
fsvg_status fsvg_dwarf_frames_at(fsvg_dwarf *dwarf, uint64_t address, fsvg_arena *arena,
                                 fsvg_source_frames *frames);

/* From .eh_frame or .debug_frame. `*rule` is NULL if neither covers the address. */
fsvg_status fsvg_dwarf_rule_at(fsvg_dwarf *dwarf, uint64_t address, const fsvg_unwind_rule **rule);

typedef struct fsvg_compile_unit {
    fsvg_str path, folder; /* of its source, and where it was compiled */
} fsvg_compile_unit;

typedef struct fsvg_compile_units {
    FSVG_VEC(fsvg_compile_unit) list;
    fsvg_spans
        code; /* sorted, each with its place in `list`. Go's units, being packages, have none */
} fsvg_compile_units;

/* All of them, in `arena`. Damage that hides some is an error. */
fsvg_status fsvg_dwarf_read_units(fsvg_dwarf *dwarf, fsvg_arena *arena, fsvg_compile_units *units,
                                  fsvg_error *err);
/* After that: the first byte of each variable outside functions that starts in `wanted`, with its
 * unit. Both are sorted. */
fsvg_status fsvg_dwarf_find_variables(fsvg_dwarf *dwarf, const fsvg_spans *wanted,
                                      fsvg_arena *arena, fsvg_spans *found);

#endif
