#include "read/symbols/dwarf/libdw.h"

#ifdef FSVG_HAVE_ELF

#include "base/path.h"

#include <stdlib.h>

fsvg_status fsvg_dwarf_open(const fsvg_elf *elf, fsvg_dwarf **dwarf, fsvg_error *err)
{
    *dwarf = calloc(1, sizeof **dwarf);
    if (!*dwarf)
        return FSVG_ERR_MEMORY;
    (*dwarf)->elf = elf;
    return fsvg_load_library(FSVG_LIBDW_SONAME, "libdw, which reads debug information",
                             FSVG_LIBDW_FUNCTIONS(FSVG_FUNCTION_NAME), &(*dwarf)->lib, err);
}

void fsvg_dwarf_close(fsvg_dwarf *dwarf)
{
    if (!dwarf)
        return;
    if (dwarf->eh_frame)
        dwarf->lib.dwarf_cfi_end(dwarf->eh_frame);
    if (dwarf->handle)
        dwarf->lib.dwarf_end(dwarf->handle);
    fsvg_arena_free(&dwarf->arena);
    free(dwarf);
}

Dwarf *fsvg_dwarf_handle(fsvg_dwarf *dwarf)
{
    if (!dwarf->has_begun)
        dwarf->handle = dwarf->lib.dwarf_begin_elf(dwarf->elf->handle, DWARF_C_READ, NULL);
    dwarf->has_begun = true;
    return dwarf->handle;
}

fsvg_status fsvg_dwarf_add_spans(fsvg_dwarf *dwarf, Dwarf_Die *die, uint32_t id, fsvg_spans *spans)
{
    Dwarf_Addr base, start, end;
    /* Linkers leave what they discard at address 0 or 1. */
    for (ptrdiff_t at = 0; (at = dwarf->lib.dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start > 1 && start < end)
            FSVG_TRY(FSVG_PUSH(&dwarf->arena, *spans, (fsvg_span){start, end, id}));
    return FSVG_OK;
}

/* Not from .debug_aranges, which clang does not write. */
fsvg_status fsvg_dwarf_list_units(fsvg_dwarf *dwarf)
{
    if (dwarf->has_listed_units || !fsvg_elf_has_dwarf(dwarf->elf) || !fsvg_dwarf_handle(dwarf))
        return FSVG_OK;
    dwarf->has_listed_units = true;
    fsvg_dwarf_unit unit = {0};
    uint8_t type;
    int outcome;
    for (Dwarf_CU *cu = NULL; (outcome = dwarf->lib.dwarf_get_units(
                                   dwarf->handle, cu, &cu, NULL, &type, &unit.die, NULL)) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        FSVG_TRY(
            fsvg_dwarf_add_spans(dwarf, &unit.die, (uint32_t)dwarf->units.len, &dwarf->unit_spans));
        FSVG_TRY(FSVG_PUSH(&dwarf->arena, dwarf->units, unit));
    }
    dwarf->has_listed_all = outcome > 0;
    fsvg_spans_sort(&dwarf->unit_spans);
    return FSVG_OK;
}

Dwarf_Die fsvg_dwarf_unit_root(const fsvg_dwarf *dwarf, const fsvg_dwarf_unit *unit)
{
    Dwarf_Die split = {0};
    dwarf->lib.dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    return split.addr ? split : unit->die;
}

fsvg_str fsvg_dwarf_text(const fsvg_dwarf *dwarf, Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    return fsvg_str_of(
        dwarf->lib.dwarf_formstring(dwarf->lib.dwarf_attr_integrate(die, attribute, &found)));
}

fsvg_status fsvg_dwarf_path(fsvg_dwarf *dwarf, Dwarf_Die *unit, const char *name, fsvg_str *path)
{
    *path = FSVG_STR("");
    if (!name)
        return FSVG_OK;
    uint32_t id = fsvg_map_get(&dwarf->path_by_pointer, (uintptr_t)name);
    if (id != FSVG_NONE) {
        *path = dwarf->paths.items[id];
        return FSVG_OK;
    }
    /* libdw has put the folder before some names already, even if it is a relative one. */
    fsvg_str folder = fsvg_dwarf_text(dwarf, unit, DW_AT_comp_dir);
    bool has_folder =
        folder.len > 0 && fsvg_str_starts(fsvg_str_of(name), folder.ptr) && name[folder.len] == '/';
    FSVG_TRY(fsvg_path_resolve(&dwarf->arena, has_folder ? FSVG_STR("") : folder, fsvg_str_of(name),
                               path));
    FSVG_TRY(FSVG_PUSH(&dwarf->arena, dwarf->paths, *path));
    return fsvg_map_set(&dwarf->arena, &dwarf->path_by_pointer, (uintptr_t)name,
                        (uint32_t)dwarf->paths.len - 1);
}

fsvg_dwarf_walk fsvg_dwarf_walk_from(const fsvg_dwarf *dwarf, Dwarf_Die top)
{
    const fsvg_libdw *lib = &dwarf->lib;
    fsvg_dwarf_walk walk = {.lib = lib, .die = top, .end = top.addr};
    Dwarf *file = lib->dwarf_cu_getdwarf(top.cu);
    Dwarf_Off unit = lib->dwarf_dieoffset(&top) - lib->dwarf_cuoffset(&top), next;
    Dwarf_Die last;
    if (lib->dwarf_next_unit(file, unit, &next, NULL, NULL, NULL, NULL, NULL, NULL, NULL) == 0 &&
        lib->dwarf_offdie(file, next - 1, &last) && last.cu == top.cu)
        walk.end = (unsigned char *)last.addr + 1;
    return walk;
}

bool fsvg_dwarf_walk_next(fsvg_dwarf_walk *walk, bool enters)
{
    const fsvg_libdw *lib = walk->lib;
    Dwarf_Die next;
    if (enters && lib->dwarf_haschildren(&walk->die) > 0 &&
        lib->dwarf_child(&walk->die, &next) == 0) {
        walk->die = next;
        walk->depth++;
        return true;
    }
    if (walk->depth == 0 || lib->dwarf_siblingof(&walk->die, &next) < 0 || !next.addr)
        return false;
    /* After a last child, libdw points at the zero that closes the list. Going on from there reads
     * each entry once, where asking for the parent's sibling would read them all again. */
    unsigned char *at = next.addr;
    for (; at < walk->end && *at == 0 && walk->depth > 0; at++)
        walk->depth--;
    walk->die = (Dwarf_Die){.addr = at, .cu = walk->die.cu};
    return walk->depth > 0 && at < walk->end;
}

#endif
