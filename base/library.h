/* Libraries that are loaded when first needed. Linked in the usual way, each of them and those that
 * it brings along take as long to start as a small profile takes to draw.
 *
 *     #define FUNCTIONS(F) F(archive_read_new) F(archive_read_free)
 *     struct { FUNCTIONS(FSVG_FUNCTION_POINTER) } lib;
 *     fsvg_load_library(FSVG_LIBARCHIVE_SONAME, "libarchive, which reads archives",
 *                       FUNCTIONS(FSVG_FUNCTION_NAME), &lib, err);
 */
#ifndef FSVG_BASE_LIBRARY_H
#define FSVG_BASE_LIBRARY_H

#include "base/error.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a field */
#define FSVG_FUNCTION_POINTER(name) __typeof__(name) *name;
#define FSVG_FUNCTION_NAME(name) #name "\0"

/* Fills `pointers`, a struct with a pointer for each of `names`. The library stays loaded. */
fsvg_status fsvg_load_library(const char *soname, const char *description, const char *names,
                              void *pointers, fsvg_error *err);

#endif
