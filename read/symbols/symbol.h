/* The shape of a demangled name. */
#ifndef FSVG_READ_SYMBOLS_SYMBOL_H
#define FSVG_READ_SYMBOLS_SYMBOL_H

#include "base/str.h"

/* The offset of `wanted`, from `at` on, outside template arguments and other brackets; or
 * FSVG_NOT_FOUND. */
size_t fsvg_find_outside_brackets(fsvg_str name, size_t at, const char *wanted);

/* Cuts the argument list and all after it. Parentheses stay where the name goes on after them, as
 * in `(anonymous namespace)::f`, `f(int)::{lambda()#1}`, Go's `pkg.(*T).M` and the path
 * `app/(shop)/page.js`. */
fsvg_str fsvg_without_arguments(fsvg_str name);

#endif
