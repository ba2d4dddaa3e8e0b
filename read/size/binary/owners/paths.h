/* From the paths that compilers and linkers record to a library and a path within it. Where the
 * project was built is left out, so that builds from two checkouts compare. */
#ifndef FSVG_READ_SIZE_BINARY_OWNERS_PATHS_H
#define FSVG_READ_SIZE_BINARY_OWNERS_PATHS_H

#include "read/size/binary/owners/owner.h"
#include "read/symbols/dwarf/dwarf.h"

/* Fills an owner for each unit, with slices of its path. The project is what lies near the unit
 * `main`, or for FSVG_NONE near the first that is in no library. */
void fsvg_name_units(const fsvg_compile_unit *units, size_t count, uint32_t main,
                     fsvg_byte_owner *owners);

/* For `dir/libz.a(inflate.o)` or `obj/main.o`, as a linker map has them. */
fsvg_byte_owner fsvg_name_input(fsvg_str input);

#endif
