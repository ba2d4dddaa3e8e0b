/* Where a demangled name belongs: its namespaces, classes, crates or modules. */
#ifndef FSVG_READ_SIZE_BINARY_SCOPES_H
#define FSVG_READ_SIZE_BINARY_SCOPES_H

#include "base/str.h"

enum {
    FSVG_MOST_SCOPES = 12 /* deeper ones are left out */
};

typedef struct fsvg_symbol_scope {
    fsvg_str name; /* a slice of the symbol, without template arguments */
    bool is_template;
} fsvg_symbol_scope;

typedef struct fsvg_symbol_scopes {
    fsvg_symbol_scope items[FSVG_MOST_SCOPES + 1]; /* the outermost first */
    size_t len;
    bool has_namespace; /* false when the only item is a global function template */
} fsvg_symbol_scopes;

/* For a C++ or Rust name. The scopes of a template's instance end in the function's own name, so
 * that all its instances share them. A trait's method goes with the type that implements it. */
void fsvg_find_scopes(fsvg_str symbol, fsvg_symbol_scopes *scopes);

/* `net/http` for `net/http.(*Server).Serve`. */
void fsvg_find_go_scopes(fsvg_str symbol, fsvg_symbol_scopes *scopes);

/* The package of embedded files. Each is named by this, a space and its path. */
#define FSVG_GO_EMBEDDED "go:embed"

#endif
