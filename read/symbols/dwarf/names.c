/* GCC gives no linkage name to a C++ function that only its own file can call, such as a template
 * over a lambda. Its plain name, often just `operator()`, is completed from the entries around its
 * declaration. libdw knows no entry's parent, so a unit is walked for them, once. */
#include "read/symbols/dwarf/libdw.h"

#ifdef FSVG_HAVE_ELF

enum {
    MOST_SCOPES = 32, /* of one name; a damaged file could go round in a circle */
    MOST_LINKS = 8,
};

/* A namespace, class or function that has entries inside it. */
typedef struct fsvg_dwarf_holder {
    Dwarf_Die die;
    const unsigned char *last; /* the last entry inside it */
    size_t depth;
    uint32_t parent;
} holder;

/* A unit's holders, in the order of the file. */
typedef struct fsvg_dwarf_holder_run {
    uint32_t first, end;
} holder_run;

static bool is_holder(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_subprogram;
}

static void close_holders(fsvg_dwarf *dwarf, size_t depth, const void *last, uint32_t *open)
{
    while (*open != FSVG_NONE && dwarf->holders.items[*open].depth >= depth) {
        dwarf->holders.items[*open].last = last;
        *open = dwarf->holders.items[*open].parent;
    }
}

static fsvg_status index_holders(fsvg_dwarf *dwarf, Dwarf_Die unit)
{
    uint32_t open = FSVG_NONE;
    const void *last = unit.addr;
    fsvg_dwarf_walk walk = fsvg_dwarf_walk_from(dwarf, unit);
    for (int tag = 0; fsvg_dwarf_walk_next(&walk, tag != DW_TAG_inlined_subroutine);) {
        tag = dwarf->lib.dwarf_tag(&walk.die);
        close_holders(dwarf, walk.depth, last, &open);
        last = walk.die.addr;
        if (!is_holder(tag) || dwarf->lib.dwarf_haschildren(&walk.die) <= 0)
            continue;
        FSVG_TRY(
            FSVG_PUSH(&dwarf->arena, dwarf->holders, (holder){walk.die, last, walk.depth, open}));
        open = (uint32_t)dwarf->holders.len - 1;
    }
    close_holders(dwarf, 0, last, &open);
    return FSVG_OK;
}

static bool is_cxx(const fsvg_libdw *lib, Dwarf_Die *unit)
{
    Dwarf_Attribute found;
    Dwarf_Word language;
    return lib->dwarf_formudata(lib->dwarf_attr(unit, DW_AT_language, &found), &language) == 0 &&
           (language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
            language == DW_LANG_C_plus_plus_14);
}

static fsvg_status holders_of(fsvg_dwarf *dwarf, Dwarf_CU *cu, holder_run *run)
{
    uint32_t id = (uint32_t)dwarf->holder_runs.len;
    FSVG_TRY(fsvg_map_claim(&dwarf->arena, &dwarf->holder_run_by_unit, (uintptr_t)cu, &id));
    if (id < dwarf->holder_runs.len) {
        *run = dwarf->holder_runs.items[id];
        return FSVG_OK;
    }
    Dwarf_Die unit;
    run->first = (uint32_t)dwarf->holders.len;
    if (dwarf->lib.dwarf_cu_die(cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
        is_cxx(&dwarf->lib, &unit))
        FSVG_TRY(index_holders(dwarf, unit));
    run->end = (uint32_t)dwarf->holders.len;
    return FSVG_PUSH(&dwarf->arena, dwarf->holder_runs, *run);
}

static Dwarf_Die declaration_of(const fsvg_libdw *lib, Dwarf_Die die)
{
    Dwarf_Attribute link;
    Dwarf_Die next;
    for (int i = 0; i < MOST_LINKS &&
                    (lib->dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
                     lib->dwarf_attr(&die, DW_AT_specification, &link)) &&
                    lib->dwarf_formref_die(&link, &next);
         i++)
        die = next;
    return die;
}

/* Replaces an entry by what holds its declaration. Its `addr` becomes NULL if nothing does. */
static fsvg_status move_out(fsvg_dwarf *dwarf, Dwarf_Die *die)
{
    Dwarf_Die inner = declaration_of(&dwarf->lib, *die);
    const unsigned char *at = inner.addr;
    holder_run run;
    FSVG_TRY(holders_of(dwarf, inner.cu, &run));
    const holder *holders = dwarf->holders.items;
    uint32_t low = run.first;
    for (uint32_t high = run.end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((const unsigned char *)holders[middle].die.addr < at)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t id = low > run.first ? low - 1 : FSVG_NONE;
    while (id != FSVG_NONE && holders[id].last < at)
        id = holders[id].parent;
    *die = id == FSVG_NONE ? (Dwarf_Die){0} : holders[id].die;
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_function_name(fsvg_dwarf *dwarf, Dwarf_Die die, fsvg_str *name)
{
    *name = fsvg_dwarf_text(dwarf, &die, DW_AT_linkage_name);
    if (name->len == 0)
        *name = fsvg_dwarf_text(dwarf, &die, DW_AT_MIPS_linkage_name);
    if (name->len > 0)
        return FSVG_OK;
    *name = fsvg_dwarf_text(dwarf, &die, DW_AT_name);
    for (int i = 0; name->len > 0 && i < MOST_SCOPES; i++) {
        FSVG_TRY(move_out(dwarf, &die));
        if (!die.addr)
            break;
        fsvg_str scope = fsvg_dwarf_text(dwarf, &die, DW_AT_name);
        if (scope.len == 0 && dwarf->lib.dwarf_tag(&die) == DW_TAG_namespace)
            scope = FSVG_STR("(anonymous namespace)");
        else if (scope.len == 0)
            scope =
                fsvg_str_of(fsvg_str_starts(*name, "operator()") ? "{lambda}" : "{unnamed type}");
        FSVG_TRY(fsvg_arena_print(&dwarf->arena, name, "%s::%s", scope.ptr, name->ptr));
    }
    return FSVG_OK;
}

#endif
