/* C++ and Rust symbol names, made readable. */
#ifndef FSVG_READ_SYMBOLS_DEMANGLE_H
#define FSVG_READ_SYMBOLS_DEMANGLE_H

#include "base/arena.h"

/* `*readable` is `name` itself unless that is mangled; then it may live in `arena`. It is the name
 * that perf shows: no parameters, return type or Rust hash. What follows the symbol, such as
 * `@plt`,
 * `+0x1c` or `_[k]`, is kept. */
fsvg_status fsvg_demangle(fsvg_arena *arena, fsvg_str name, fsvg_str *readable);

/* The same with C++ parameters and return types, as `nm -C` shows them. */
fsvg_status fsvg_demangle_signature(fsvg_arena *arena, fsvg_str name, fsvg_str *readable);

/* A sentence for the user if `name` stays mangled because this build has no demangler; else NULL.
 */
const char *fsvg_demangle_caveat(fsvg_str name);

#endif
