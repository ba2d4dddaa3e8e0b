/* A build without libelf opens no ELF file, so nothing reaches these. */
#include "read/symbols/dwarf/dwarf.h"

#ifndef FSVG_HAVE_ELF

fsvg_status fsvg_dwarf_open(const fsvg_elf *elf, fsvg_dwarf **dwarf, fsvg_error *err)
{
    (void)elf, (void)err;
    *dwarf = NULL;
    return FSVG_OK;
}

void fsvg_dwarf_close(fsvg_dwarf *dwarf)
{
    (void)dwarf;
}

fsvg_status fsvg_dwarf_frames_at(fsvg_dwarf *dwarf, uint64_t address, fsvg_arena *arena,
                                 fsvg_source_frames *frames)
{
    (void)dwarf, (void)address, (void)arena, (void)frames;
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_rule_at(fsvg_dwarf *dwarf, uint64_t address, const fsvg_unwind_rule **rule)
{
    (void)dwarf, (void)address;
    *rule = NULL;
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_read_units(fsvg_dwarf *dwarf, fsvg_arena *arena, fsvg_compile_units *units,
                                  fsvg_error *err)
{
    (void)dwarf, (void)arena, (void)units, (void)err;
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_find_variables(fsvg_dwarf *dwarf, const fsvg_spans *wanted,
                                      fsvg_arena *arena, fsvg_spans *found)
{
    (void)dwarf, (void)wanted, (void)arena, (void)found;
    return FSVG_OK;
}

#endif
