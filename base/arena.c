#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>

#include "base/pages.h"

/* No block points back at its arena, so an arena may move. */
typedef struct fsvg_arena_block {
    alignas(max_align_t) struct fsvg_arena_block *newer;
    struct fsvg_arena_block *older;
    size_t size; /* this header included */
} block;

#define SHARED_BLOCK_SIZE ((size_t)32 << 10)
/* A JIT compiler leaves a file for each function, and each file has arenas that hold little. */
#define FIRST_BLOCK_SIZE ((size_t)2 << 10)
#define LARGEST_REQUEST (SIZE_MAX / 4)

/* AddressSanitizer sees an overrun only of an object that has a block to itself. */
#ifdef FSVG_UNSHARED_BLOCKS
#define LARGEST_SHARED_OBJECT 0
#else
#define LARGEST_SHARED_OBJECT (SHARED_BLOCK_SIZE / 8)
#endif

static void *link_block(fsvg_arena *arena, block *added, size_t size)
{
    *added = (block){.older = arena->blocks, .size = size};
    if (added->older)
        added->older->newer = added;
    arena->blocks = added;
    return added + 1;
}

static void unlink_block(fsvg_arena *arena, const block *removed)
{
    if (removed->newer)
        removed->newer->older = removed->older;
    else
        arena->blocks = removed->older;
    if (removed->older)
        removed->older->newer = removed->newer;
}

static void *zeroed_block(fsvg_arena *arena, size_t bytes)
{
    size_t size = sizeof(block) + bytes;
    block *added = fsvg_pages_zeroed(&size);
    return added ? link_block(arena, added, size) : NULL;
}

void fsvg_arena_free(fsvg_arena *arena)
{
    for (block *next = arena->blocks; next;) {
        block *freed = next;
        next = freed->older;
        fsvg_pages_free(freed, freed->size);
    }
    *arena = (fsvg_arena){0};
}

void *fsvg_arena_alloc(fsvg_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > LARGEST_REQUEST)
        return NULL;
    if (bytes + 1 > LARGEST_SHARED_OBJECT)
        return zeroed_block(arena, bytes);

    const size_t alignment = alignof(max_align_t);
    bytes = (FSVG_MAX(bytes, 1) + alignment - 1) / alignment * alignment;
    if (bytes > arena->room) {
        size_t room = arena->next ? SHARED_BLOCK_SIZE : FSVG_MAX(bytes, FIRST_BLOCK_SIZE);
        char *shared = zeroed_block(arena, room);
        if (!shared)
            return NULL;
        arena->next = shared;
        arena->room = room;
    }
    void *object = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return object;
}

fsvg_status fsvg_arena_copy(fsvg_arena *arena, fsvg_str text, fsvg_str *copy)
{
    char *bytes;
    FSVG_TRY(FSVG_ALLOC(arena, bytes, text.len + 1));
    if (text.len > 0)
        memcpy(bytes, text.ptr, text.len);
    *copy = (fsvg_str){bytes, text.len};
    return FSVG_OK;
}

fsvg_status fsvg_arena_print_list(fsvg_arena *arena, fsvg_str *text, const char *format,
                                  va_list args)
{
    va_list measured;
    va_copy(measured, args);
    int len = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (len < 0)
        return FSVG_ERR_MEMORY;
    char *bytes;
    FSVG_TRY(FSVG_ALLOC(arena, bytes, (size_t)len + 1));
    vsnprintf(bytes, (size_t)len + 1, format, args);
    *text = (fsvg_str){bytes, (size_t)len};
    return FSVG_OK;
}

fsvg_status fsvg_arena_print(fsvg_arena *arena, fsvg_str *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(arena, text, format, args);
    va_end(args);
    return status;
}

fsvg_status fsvg_vec_grow(fsvg_arena *arena, void *items_field, size_t *cap, size_t count,
                          size_t size)
{
    size_t wanted = FSVG_MAX(FSVG_MAX(count, *cap * 2), 8);
    size_t bytes;
    if (__builtin_mul_overflow(wanted, size, &bytes) || bytes > LARGEST_REQUEST)
        return FSVG_ERR_MEMORY;

    void *items;
    memcpy(&items, items_field, sizeof items);
    block *old = items ? (block *)items - 1 : NULL;
    if (old)
        unlink_block(arena, old);
    bytes += sizeof(block);
    block *grown = fsvg_pages_grow(old, old ? old->size : 0, &bytes);
    if (!grown) {
        if (old)
            link_block(arena, old, old->size);
        return FSVG_ERR_MEMORY;
    }
    items = link_block(arena, grown, bytes);
    memcpy(items_field, &items, sizeof items);
    *cap = (bytes - sizeof(block)) / size;
    return FSVG_OK;
}

void fsvg_vec_zero_to(void *items, size_t *len, size_t count, size_t size)
{
    if (count <= *len)
        return;
    memset((char *)items + *len * size, 0, (count - *len) * size);
    *len = count;
}

void fsvg_vec_release(fsvg_arena *arena, void *items)
{
    if (!items)
        return;
    block *released = (block *)items - 1;
    unlink_block(arena, released);
    fsvg_pages_free(released, released->size);
}

fsvg_status fsvg_buffer_append(fsvg_arena *arena, fsvg_buffer *buffer, fsvg_str bytes)
{
    FSVG_TRY(FSVG_RESERVE(arena, *buffer, buffer->len + bytes.len));
    if (bytes.len > 0)
        memcpy(buffer->items + buffer->len, bytes.ptr, bytes.len);
    buffer->len += bytes.len;
    return FSVG_OK;
}
