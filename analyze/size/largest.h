/* The single things in a binary, a folder or a list, as against the groups that hold them: symbols
 * or files. */
#ifndef FSVG_ANALYZE_SIZE_LARGEST_H
#define FSVG_ANALYZE_SIZE_LARGEST_H

#include "analyze/size/summary.h"

typedef struct fsvg_single {
    fsvg_str name;  /* a symbol's own, or a file's path */
    fsvg_str place; /* its module if there are several, and a symbol's section; may be empty */
    const fsvg_sizes *size;
} fsvg_single;

typedef FSVG_VEC(fsvg_single) fsvg_singles;

/* None for a web build, whose sources are ranked apart. */
fsvg_status fsvg_find_largest(const fsvg_size_summary *summary, size_t count, fsvg_arena *arena,
                              fsvg_singles *largest);

/* "symbols", "files", or both. */
const char *fsvg_kind_of_singles(const fsvg_size_summary *summary);

#endif
