/* Gives the symbols of a binary their places: by scope, and under their demangled names. */
#ifndef FSVG_READ_SIZE_BINARY_SYMBOLS_H
#define FSVG_READ_SIZE_BINARY_SYMBOLS_H

#include "read/size/hierarchy.h"

typedef struct fsvg_sized_symbol {
    fsvg_str name;   /* as stored */
    fsvg_str member; /* of an archive; it stands in for a namespace */
    fsvg_sizes size;
    uint32_t source; /* its section's, and once it is placed, its own */
    bool is_go, is_in_its_package;
} fsvg_sized_symbol;

typedef FSVG_VEC(fsvg_sized_symbol) fsvg_sized_symbols;

/* Adds and weighs a leaf for each symbol, demangling on several threads. With `packages`, each
 * outermost scope becomes a package in it. */
fsvg_status fsvg_place_symbols(fsvg_hierarchy *tree, fsvg_sized_symbols symbols,
                               const fsvg_read_options *options, fsvg_intern *packages);

/* A sentence for the user if this build cannot demangle some of them; else NULL. */
const char *fsvg_symbols_caveat(fsvg_sized_symbols symbols, const fsvg_read_options *options);

#endif
