#include "base/mismatch.h"

size_t fsvg_common_prefix_portable(fsvg_str a, fsvg_str b)
{
    const size_t word = sizeof(uint64_t);
    size_t len = FSVG_MIN(a.len, b.len), same = 0;
    while (same + word <= len && memcmp(a.ptr + same, b.ptr + same, word) == 0)
        same += word;
    while (same < len && a.ptr[same] == b.ptr[same])
        same++;
    return same;
}

#if defined(__SSE2__) && !defined(FSVG_NO_VECTOR)
#include <emmintrin.h>

static inline uint32_t equal_bytes(const char *a, const char *b)
{
    return (uint32_t)_mm_movemask_epi8(
        _mm_cmpeq_epi8(_mm_loadu_si128((const void *)a), _mm_loadu_si128((const void *)b)));
}

/* Wider vectors would gain less than asking the processor for them costs at every start. */
size_t fsvg_common_prefix(fsvg_str a, fsvg_str b)
{
    const size_t half = sizeof(__m128i);
    size_t len = FSVG_MIN(a.len, b.len), same = 0;
    for (; same + 2 * half <= len; same += 2 * half) {
        uint32_t different = ~(equal_bytes(a.ptr + same, b.ptr + same) |
                               equal_bytes(a.ptr + same + half, b.ptr + same + half) << half);
        if (different)
            return same + (size_t)__builtin_ctz(different);
    }
    return same + fsvg_common_prefix_portable(fsvg_str_skip(a, same), fsvg_str_skip(b, same));
}
#else
size_t fsvg_common_prefix(fsvg_str a, fsvg_str b)
{
    return fsvg_common_prefix_portable(a, b);
}
#endif
