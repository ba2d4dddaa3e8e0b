/* The three things that a Go program carries, each read by one file of this folder. */
#ifndef FSVG_READ_SIZE_BINARY_GO_TABLES_H
#define FSVG_READ_SIZE_BINARY_GO_TABLES_H

#include "read/size/binary/go/go.h"

/* Sets `has_table` and where the types are, and appends the functions and their pieces. */
fsvg_status fsvg_go_read_functions(fsvg_go *go, fsvg_spans *pieces, fsvg_error *err);
/* Appends the named types and their descriptors. */
fsvg_status fsvg_go_read_types(fsvg_go *go, fsvg_spans *pieces);

fsvg_status fsvg_go_read_modules(fsvg_go *go);
/* The module of a package, "std" or empty; and the package's folder in it. */
fsvg_str fsvg_go_module_of(const fsvg_go *go, fsvg_str package, fsvg_str *folder);
/* A package's path as symbols spell it, with `%2e` for each dot after its last slash. */
fsvg_status fsvg_go_escape(fsvg_arena *arena, fsvg_str path, fsvg_str *escaped);

#endif
