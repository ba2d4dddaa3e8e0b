#include "base/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Sanitizers follow only what comes from malloc. */
#if defined(MADV_HUGEPAGE) && defined(MREMAP_MAYMOVE) && !defined(FSVG_UNSHARED_BLOCKS)

#define HUGE_PAGE_SIZE ((size_t)2 << 20)
#define SMALLEST_MAPPED (HUGE_PAGE_SIZE / 2)

/* Linux aligns a mapping to huge pages if its length is a multiple of their size. */
static void *map(void *old, size_t old_size, size_t *size)
{
    *size = (*size + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    void *memory =
        old ? mremap(old, old_size, *size, MREMAP_MAYMOVE)
            : mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, *size, MADV_HUGEPAGE);
    return memory;
}

void *fsvg_pages_zeroed(size_t *size)
{
    return *size < SMALLEST_MAPPED ? calloc(1, *size) : map(NULL, 0, size);
}

void *fsvg_pages_grow(void *old, size_t old_size, size_t *size)
{
    if (*size < SMALLEST_MAPPED)
        return realloc(old, *size);
    if (old_size >= SMALLEST_MAPPED)
        return map(old, old_size, size);
    void *memory = map(NULL, 0, size);
    if (memory && old) {
        memcpy(memory, old, old_size);
        free(old);
    }
    return memory;
}

void fsvg_pages_free(void *memory, size_t size)
{
    if (size < SMALLEST_MAPPED)
        free(memory);
    else
        munmap(memory, size);
}

#else

void *fsvg_pages_zeroed(size_t *size) /* NOLINT(readability-non-const-parameter) */
{
    return calloc(1, *size);
}

void *fsvg_pages_grow(void *old, size_t old_size,
                      size_t *size) /* NOLINT(readability-non-const-parameter) */
{
    (void)old_size;
    return realloc(old, *size);
}

void fsvg_pages_free(void *memory, size_t size)
{
    (void)size;
    free(memory);
}

#endif
