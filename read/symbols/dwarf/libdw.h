/* What the files of this folder share: libdw's functions, the compile units, and a walk. */
#ifndef FSVG_READ_SYMBOLS_DWARF_LIBDW_H
#define FSVG_READ_SYMBOLS_DWARF_LIBDW_H

#include "read/symbols/dwarf/dwarf.h"

#ifdef FSVG_HAVE_ELF

#include "base/library.h"
#include "base/map.h"
#include "read/symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* None of these asks a debuginfod server; those of libdwfl would. */
/* clang-format off */
#define FSVG_LIBDW_FUNCTIONS(F) \
    F(dwarf_attr) F(dwarf_attr_integrate) F(dwarf_begin_elf) F(dwarf_cfi_addrframe) \
    F(dwarf_cfi_end) F(dwarf_child) F(dwarf_cu_die) F(dwarf_cu_getdwarf) F(dwarf_cu_info) \
    F(dwarf_cuoffset) F(dwarf_dieoffset) F(dwarf_end) F(dwarf_errmsg) F(dwarf_filesrc) \
    F(dwarf_formaddr) F(dwarf_formref_die) F(dwarf_formstring) F(dwarf_formudata) \
    F(dwarf_frame_cfa) F(dwarf_frame_info) F(dwarf_frame_register) F(dwarf_get_units) \
    F(dwarf_getcfi) F(dwarf_getcfi_elf) F(dwarf_getlocation) F(dwarf_getlocation_attr) \
    F(dwarf_getsrc_die) F(dwarf_getsrcfiles) F(dwarf_haschildren) F(dwarf_lineno) \
    F(dwarf_linesrc) F(dwarf_next_unit) F(dwarf_offdie) F(dwarf_ranges) F(dwarf_siblingof) \
    F(dwarf_tag)
/* clang-format on */

typedef struct fsvg_libdw {
    FSVG_LIBDW_FUNCTIONS(FSVG_FUNCTION_POINTER)
} fsvg_libdw;

typedef struct fsvg_dwarf_unit {
    Dwarf_Die die;
    bool is_indexed, is_go, is_link_time;
    fsvg_spans functions;
} fsvg_dwarf_unit;

struct fsvg_dwarf {
    fsvg_libdw lib;
    fsvg_arena arena;
    const fsvg_elf *elf;
    Dwarf *handle;
    Dwarf_CFI *eh_frame;
    bool has_begun, has_listed_units, has_listed_all, has_sought_eh_frame;

    FSVG_VEC(fsvg_dwarf_unit) units;
    fsvg_spans unit_spans;
    fsvg_map unit_by_handle;
    FSVG_VEC(struct fsvg_dwarf_function) functions;
    FSVG_VEC(struct fsvg_dwarf_scope) scopes;
    fsvg_spans scope_spans; /* not sorted: each scope has a run of them */
    FSVG_VEC(struct fsvg_dwarf_holder) holders;
    FSVG_VEC(struct fsvg_dwarf_holder_run) holder_runs;
    fsvg_map holder_run_by_unit;
    fsvg_map path_by_pointer;
    fsvg_strs paths;
};

/* NULL if the file has no debug sections. The first call unpacks those that are compressed. */
Dwarf *fsvg_dwarf_handle(fsvg_dwarf *dwarf);
/* Fills `units` and `unit_spans`, the first time. */
fsvg_status fsvg_dwarf_list_units(fsvg_dwarf *dwarf);
/* The entry whose children describe the unit: its own, or that of its .dwo file. */
Dwarf_Die fsvg_dwarf_unit_root(const fsvg_dwarf *dwarf, const fsvg_dwarf_unit *unit);

/* Appends the entry's code, less what the linker discarded. */
fsvg_status fsvg_dwarf_add_spans(fsvg_dwarf *dwarf, Dwarf_Die *die, uint32_t id, fsvg_spans *spans);
/* An attribute of the entry, or of one that it is an instance of. Empty when absent. */
fsvg_str fsvg_dwarf_text(const fsvg_dwarf *dwarf, Dwarf_Die *die, unsigned attribute);
/* Its linkage name, or else its name within its namespaces and classes. Empty when it has none. */
fsvg_status fsvg_dwarf_function_name(fsvg_dwarf *dwarf, Dwarf_Die die, fsvg_str *name);
/* The whole path of a file that libdw names in this unit. `name` may be NULL. */
fsvg_status fsvg_dwarf_path(fsvg_dwarf *dwarf, Dwarf_Die *unit, const char *name, fsvg_str *path);

/* The entries below one, parents first. */
typedef struct fsvg_dwarf_walk {
    const fsvg_libdw *lib;
    Dwarf_Die die;
    size_t depth; /* 1 for a child of the first */
    unsigned char *end;
} fsvg_dwarf_walk;

fsvg_dwarf_walk fsvg_dwarf_walk_from(const fsvg_dwarf *dwarf, Dwarf_Die top);
/* Moves on: to the first child if it `enters`, and otherwise past all children. */
bool fsvg_dwarf_walk_next(fsvg_dwarf_walk *walk, bool enters);

#endif
#endif
