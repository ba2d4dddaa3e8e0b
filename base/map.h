/* A hash table from 64-bit keys to ids. The zero value is empty. It cannot be iterated, so hash
 * order never reaches output. */
#ifndef FSVG_BASE_MAP_H
#define FSVG_BASE_MAP_H

#include "base/arena.h"

/* The one id that means "none". */
#define FSVG_NONE UINT32_MAX

typedef struct fsvg_map {
    FSVG_VEC(struct fsvg_map_slot) slots;
    size_t count;
    uint32_t id_of_zero;
    bool has_zero;
} fsvg_map;

static inline uint64_t fsvg_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* FSVG_NONE when the key is absent. */
uint32_t fsvg_map_get(const fsvg_map *map, uint64_t key);
/* Starts fetching the key from memory, for a call that comes soon. */
void fsvg_map_prefetch(const fsvg_map *map, uint64_t key);
fsvg_status fsvg_map_set(fsvg_arena *arena, fsvg_map *map, uint64_t key, uint32_t id);
/* Stores `*id` if the key is new; otherwise replaces `*id` with the stored one. */
fsvg_status fsvg_map_claim(fsvg_arena *arena, fsvg_map *map, uint64_t key, uint32_t *id);
/* Empties it, and gives its memory back. */
void fsvg_map_release(fsvg_arena *arena, fsvg_map *map);

#endif
