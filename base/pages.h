/* Where arenas get their memory: malloc for small blocks, and huge pages for large ones, since
 * filling a large array otherwise costs more in page faults than in writes. */
#ifndef FSVG_BASE_PAGES_H
#define FSVG_BASE_PAGES_H

#include <stddef.h>

/* These are like calloc, realloc and free. They may raise `*size`, and the other calls need it. */
void *fsvg_pages_zeroed(size_t *size);
void *fsvg_pages_grow(void *old, size_t old_size, size_t *size);
void fsvg_pages_free(void *memory, size_t size);

#endif
