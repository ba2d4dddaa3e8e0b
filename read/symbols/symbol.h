/* The shape of a demangled name. */
#ifndef FSVG_READ_SYMBOLS_SYMBOL_H
#define FSVG_READ_SYMBOLS_SYMBOL_H

#include "base/str.h"

/* The offset of `wanted`, from `at` on, outside template arguments and other brackets; or
 * FSVG_NOT_FOUND. */
size_t fsvg_find_outside_brackets(fsvg_str name, size_t at, const char *wanted);

/* Whether V8 or Python wrote it into a JIT map. It holds a path or a pattern, and no arguments. */
bool fsvg_is_script_name(fsvg_str name);

/* Cuts the argument list and all after it. Parentheses stay where they do not directly follow a
 * function's name, as in `(anonymous namespace)::f`, `f(int)::{lambda()#1}`, Go's `pkg.(*T).M` and
 * Ruby's `block (2 levels) in each`. */
fsvg_str fsvg_without_arguments(fsvg_str name);

#endif
