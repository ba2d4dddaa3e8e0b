/* What `-Wl,-Map=FILE` writes, for GNU's ld and gold and for LLVM's lld: which object each part of
 * a program came from, and the regions of memory that a linker script gives. */
#ifndef FSVG_READ_SIZE_BINARY_LINKER_MAP_H
#define FSVG_READ_SIZE_BINARY_LINKER_MAP_H

#include "base/input.h"
#include "base/intern.h"
#include "read/symbols/elf.h"
#include "read/symbols/spans.h"

typedef struct fsvg_linker_map {
    fsvg_intern inputs; /* as `lib/libz.a(inflate.o)` */
    fsvg_spans pieces;  /* sorted, each with its input; only those that are loaded */
    fsvg_spans regions; /* sorted */
    bool fits;          /* the program has the sections that it lists, and at those places */
} fsvg_linker_map;

bool fsvg_is_linker_map(fsvg_str head);

/* Reads it as the map of `program`, which it may turn out not to fit. */
fsvg_status fsvg_read_linker_map(fsvg_input *in, const fsvg_elf *program, fsvg_arena *arena,
                                 fsvg_linker_map *map, fsvg_error *err);

#endif
