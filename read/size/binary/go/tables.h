/* The things that a Go program carries, each read by one file of this folder. */
#ifndef FSVG_READ_SIZE_BINARY_GO_TABLES_H
#define FSVG_READ_SIZE_BINARY_GO_TABLES_H

#include "read/size/binary/go/go.h"
#include "read/size/binary/scopes.h"

fsvg_status fsvg_go_read_relocations(fsvg_go *go);
/* The `index`th word from an address, as it is once the program is loaded at 0. */
uint64_t fsvg_go_word_at(const fsvg_go *go, uint64_t address, size_t index);

/* Sets `has_table` and where the types are, and appends the functions and their pieces. */
fsvg_status fsvg_go_read_functions(fsvg_go *go, fsvg_spans *pieces, fsvg_error *err);
/* Appends the named types and their descriptors. */
fsvg_status fsvg_go_read_types(fsvg_go *go, fsvg_spans *pieces);
/* Appends embedded files and their contents. */
fsvg_status fsvg_go_read_embedded_files(fsvg_go *go, fsvg_spans *pieces);

fsvg_status fsvg_go_read_modules(fsvg_go *go);
/* The module of a package, "std" or empty; and the package's folder in it. */
fsvg_str fsvg_go_module_of(const fsvg_go *go, fsvg_str package, fsvg_str *folder);
/* A package's path as symbols spell it, with `%2e` for each dot after its last slash. */
fsvg_status fsvg_go_escape(fsvg_arena *arena, fsvg_str path, fsvg_str *escaped);

#endif
