/* Whose code and variables lie where: the compile units of a whole file. */
#include "read/symbols/dwarf/libdw.h"

#ifdef FSVG_HAVE_ELF

#include "base/path.h"

static bool is_go(const fsvg_dwarf *dwarf, Dwarf_Die *unit)
{
    Dwarf_Attribute found;
    Dwarf_Word language;
    return dwarf->lib.dwarf_formudata(dwarf->lib.dwarf_attr(unit, DW_AT_language, &found),
                                      &language) == 0 &&
           language == DW_LANG_Go;
}

static fsvg_status describe_unit(fsvg_dwarf *dwarf, fsvg_dwarf_unit *unit, fsvg_arena *arena,
                                 fsvg_compile_unit *described)
{
    fsvg_str name = fsvg_dwarf_text(dwarf, &unit->die, DW_AT_name);
    fsvg_str folder = fsvg_dwarf_text(dwarf, &unit->die, DW_AT_comp_dir);
    if (name.len == 0) {
        Dwarf_Die root = fsvg_dwarf_unit_root(dwarf, unit);
        name = fsvg_dwarf_text(dwarf, &root, DW_AT_name);
    }
    if (name.len == 0)
        name = fsvg_dwarf_text(dwarf, &unit->die, DW_AT_dwo_name);
    unit->is_link_time = fsvg_str_is(name, "<artificial>");
    /* rustc cuts a crate into several units, named as `src/lib.rs/@/serde.1a2b-cgu.0`. */
    name = fsvg_str_head(name, fsvg_str_find(name, "/@/"));
    FSVG_TRY(fsvg_path_resolve(arena, FSVG_STR(""), folder, &described->folder));
    return fsvg_path_resolve(arena, folder, name, &described->path);
}

/* After GCC's link-time optimisation, code and variables are described in units of the linker's
 * making, as instances of entries in the units of their sources. */
static uint32_t unit_defining(const fsvg_dwarf *dwarf, Dwarf_Die *die, uint32_t unit)
{
    Dwarf_Attribute name;
    if (!dwarf->units.items[unit].is_link_time)
        return unit;
    return dwarf->lib.dwarf_attr_integrate(die, DW_AT_name, &name)
               ? fsvg_map_get(&dwarf->unit_by_handle, (uintptr_t)name.cu)
               : FSVG_NONE;
}

static fsvg_status add_link_time_code(fsvg_dwarf *dwarf, uint32_t unit, fsvg_spans *code)
{
    fsvg_dwarf_walk walk = fsvg_dwarf_walk_from(dwarf, dwarf->units.items[unit].die);
    for (int tag = 0; fsvg_dwarf_walk_next(&walk, tag != DW_TAG_subprogram);) {
        tag = dwarf->lib.dwarf_tag(&walk.die);
        uint32_t owner =
            tag == DW_TAG_subprogram ? unit_defining(dwarf, &walk.die, unit) : FSVG_NONE;
        if (owner != FSVG_NONE)
            FSVG_TRY(fsvg_dwarf_add_spans(dwarf, &walk.die, owner, code));
    }
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_read_units(fsvg_dwarf *dwarf, fsvg_arena *arena, fsvg_compile_units *units,
                                  fsvg_error *err)
{
    fsvg_spans code = {0};
    FSVG_TRY(fsvg_dwarf_list_units(dwarf));
    if (!dwarf->has_listed_all) {
        const fsvg_elf_section *section = fsvg_elf_find_section(dwarf->elf, ".debug_info");
        Dwarf_Off last =
            dwarf->units.len > 0
                ? dwarf->lib.dwarf_dieoffset(&dwarf->units.items[dwarf->units.len - 1].die)
                : 0;
        return fsvg_fail(err, FSVG_ERR_SYNTAX,
                         "%s: at byte %" PRIu64
                         ": the debug information is damaged after offset %" PRIu64
                         " of .debug_info: %s",
                         dwarf->elf->path, section ? section->offset : 0, (uint64_t)last,
                         dwarf->lib.dwarf_errmsg(-1));
    }
    FSVG_TRY(FSVG_EXTEND(arena, units->list, dwarf->units.len));
    for (uint32_t i = 0; i < dwarf->units.len; i++) {
        fsvg_dwarf_unit *unit = &dwarf->units.items[i];
        unit->is_go = is_go(dwarf, &unit->die);
        FSVG_TRY(describe_unit(dwarf, unit, arena, &units->list.items[i]));
        if (!unit->is_link_time)
            FSVG_TRY(
                fsvg_map_set(&dwarf->arena, &dwarf->unit_by_handle, (uintptr_t)unit->die.cu, i));
    }
    for (uint32_t i = 0; i < dwarf->units.len; i++)
        if (dwarf->units.items[i].is_link_time)
            FSVG_TRY(add_link_time_code(dwarf, i, &code));
    fsvg_spans_sort(&code);
    for (size_t i = 0; i < dwarf->unit_spans.len; i++) {
        const fsvg_dwarf_unit *unit = &dwarf->units.items[dwarf->unit_spans.items[i].id];
        if (!unit->is_go && !unit->is_link_time)
            FSVG_TRY(FSVG_PUSH(arena, units->code, dwarf->unit_spans.items[i]));
    }
    return fsvg_spans_fill(arena, &units->code, &code);
}

static bool find_address(const fsvg_libdw *lib, Dwarf_Die *variable, Dwarf_Addr *address)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *steps;
    size_t count;
    if (lib->dwarf_getlocation(lib->dwarf_attr(variable, DW_AT_location, &location), &steps,
                               &count) != 0 ||
        count != 1)
        return false;
    *address = steps[0].number;
    return steps[0].atom == DW_OP_addr ||
           ((steps[0].atom == DW_OP_addrx || steps[0].atom == DW_OP_GNU_addr_index) &&
            lib->dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
            lib->dwarf_formaddr(&indexed, address) == 0);
}

static fsvg_status search_unit(fsvg_dwarf *dwarf, uint32_t unit, const fsvg_spans *wanted,
                               fsvg_arena *arena, fsvg_spans *found)
{
    fsvg_dwarf_walk walk =
        fsvg_dwarf_walk_from(dwarf, fsvg_dwarf_unit_root(dwarf, &dwarf->units.items[unit]));
    for (int tag = DW_TAG_namespace;
         fsvg_dwarf_walk_next(&walk, tag == DW_TAG_namespace || tag == DW_TAG_module);) {
        Dwarf_Addr address;
        tag = dwarf->lib.dwarf_tag(&walk.die);
        if (tag != DW_TAG_variable || !find_address(&dwarf->lib, &walk.die, &address) ||
            !fsvg_spans_find(wanted, address))
            continue;
        fsvg_span start = {address, address + 1, unit_defining(dwarf, &walk.die, unit)};
        if (start.id != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(arena, *found, start));
    }
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_find_variables(fsvg_dwarf *dwarf, const fsvg_spans *wanted,
                                      fsvg_arena *arena, fsvg_spans *found)
{
    for (uint32_t i = 0; wanted->len > 0 && i < dwarf->units.len; i++)
        if (!dwarf->units.items[i].is_go)
            FSVG_TRY(search_unit(dwarf, i, wanted, arena, found));
    fsvg_spans_sort(found);
    return FSVG_OK;
}

#endif
