/* WebAssembly's smallest parts, and the names of a core module's functions and data. */
#ifndef FSVG_READ_SIZE_BINARY_WASM_NAMES_H
#define FSVG_READ_SIZE_BINARY_WASM_NAMES_H

#include "base/map.h"
#include "base/varint.h"

enum {
    FSVG_WASM_CUSTOM = 0,
    FSVG_WASM_IMPORT = 2,
    FSVG_WASM_FUNCTION = 3,
    FSVG_WASM_EXPORT = 7,
    FSVG_WASM_CODE = 10,
    FSVG_WASM_DATA = 11,
};

/* Each takes something off the front of `rest`, and is false if that ends too soon. */
bool fsvg_wasm_take_byte(fsvg_str *rest, uint8_t *byte);
bool fsvg_wasm_take_sized(fsvg_str *rest, fsvg_str *bytes); /* a length, then that many bytes */
/* Also false for an offset computed by instructions that we do not know. */
bool fsvg_wasm_take_segment(fsvg_str *rest);

typedef struct fsvg_wasm_names {
    fsvg_strs texts;
    fsvg_map functions, segments; /* from an index to one of `texts` */
    uint64_t imported_functions;  /* they come first in the numbering */
    bool has_function_names;      /* from a name section, and not just from exports */
    bool has_unknown_imports;     /* so the numbering is unknown, and functions get no names */
} fsvg_wasm_names;

/* `sections` is a module after its header. Whatever cannot be read is passed over. */
fsvg_status fsvg_wasm_read_names(fsvg_str sections, fsvg_arena *arena, fsvg_wasm_names *names);

#endif
