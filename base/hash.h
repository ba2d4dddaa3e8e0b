/* A fast hash of bytes, for tables in memory. It is inlined, as most keys are short. */
#ifndef FSVG_BASE_HASH_H
#define FSVG_BASE_HASH_H

#include "base/str.h"

/* Static analysis would report on xxHash's own code if it saw it. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#define XXH_STATIC_LINKING_ONLY
#ifdef FSVG_NO_VECTOR
#define XXH_VECTOR 0
#endif
#include <xxhash.h>

static inline uint64_t fsvg_hash(fsvg_str bytes)
{
    return XXH3_64bits(bytes.ptr, bytes.len);
}

#endif
