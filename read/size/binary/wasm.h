/* WebAssembly modules and components, by section, function and data segment. */
#ifndef FSVG_READ_SIZE_BINARY_WASM_H
#define FSVG_READ_SIZE_BINARY_WASM_H

#include "read/size/hierarchy.h"

typedef struct fsvg_wasm_file {
    const char *name; /* for messages */
    fsvg_str bytes;
    const fsvg_read_options *options;
    fsvg_intern *packages; /* as fsvg_place_symbols takes them */
    fsvg_str advice;       /* set, in the tree's arena, when functions go without their names */
} fsvg_wasm_file;

/* Gives the tree's module its sources, and runs that tile the file; finishes the tree. */
fsvg_status fsvg_divide_wasm(fsvg_wasm_file *file, fsvg_hierarchy *tree, fsvg_error *err);

#endif
