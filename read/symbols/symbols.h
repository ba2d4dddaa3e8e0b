/* Names for the bare addresses in a profile: from samply's .syms.json file beside it, or from the
 * ELF files under --symbols. */
#ifndef FSVG_READ_SYMBOLS_SYMBOLS_H
#define FSVG_READ_SYMBOLS_SYMBOLS_H

#include "read/reader.h"
#include "read/symbols/elf.h"

/* A program or shared library, as the Firefox Profiler describes one. */
typedef struct fsvg_library {
    fsvg_str name, path, debug_name;
    fsvg_str breakpad_id, code_id; /* on Linux, both come from the build id */
    uint64_t start, end, offset;   /* where it was mapped; not in processed profiles */
} fsvg_library;

typedef FSVG_VEC(fsvg_frame_text) fsvg_frame_texts;

/* Set `reader` and leave the rest zero. Files are read when they are first needed. */
typedef struct fsvg_symbols {
    fsvg_reader *reader;
    struct fsvg_sidecar *sidecar;
    fsvg_intern library_ids;
    FSVG_VEC(struct fsvg_symbol_source) sources; /* by library id */
    bool has_listed_folder;
    fsvg_strs folder_paths, folder_build_ids;
} fsvg_symbols;

/* Appends the function at an address relative to the library, then those inlined there. Appends
 * nothing if it is unknown. The texts last until fsvg_symbols_close. */
fsvg_status fsvg_symbols_find(fsvg_symbols *symbols, const fsvg_library *library, uint64_t address,
                              fsvg_frame_texts *functions);
/* The function at an address of the process, in which the library was mapped from `start` on. Only
 * ELF files are asked. `*name` is empty if it is unknown. */
fsvg_status fsvg_symbols_find_mapped(fsvg_symbols *symbols, const fsvg_library *library,
                                     uint64_t address, fsvg_str *name);
void fsvg_symbols_close(fsvg_symbols *symbols);

/* The .syms.json file. `*file` is empty if the input has none. */
fsvg_status fsvg_sidecar_load(fsvg_reader *reader, struct fsvg_sidecar **file);
/* FSVG_NONE if it does not cover this build of the library. */
uint32_t fsvg_sidecar_find_library(const struct fsvg_sidecar *file, const fsvg_library *library);
fsvg_status fsvg_sidecar_find(fsvg_reader *reader, const struct fsvg_sidecar *file,
                              uint32_t library, uint64_t address, fsvg_frame_texts *functions);

#endif
