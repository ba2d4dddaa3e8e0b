#include "base/map.h"

/* Key 0 marks a free slot, so its id is kept apart. */
typedef struct __attribute__((packed, aligned(4))) fsvg_map_slot {
    uint64_t key;
    uint32_t id;
} slot;

static size_t home_of(const fsvg_map *map, uint64_t key)
{
    uint64_t hash = (key ^ key >> 29) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xD1B54A32D192ED03u;
    return (size_t)(hash >> 32) & (map->slots.len - 1);
}

void fsvg_map_prefetch(const fsvg_map *map, uint64_t key)
{
    if (map->count > 0)
        __builtin_prefetch(&map->slots.items[home_of(map, key)]);
}

/* The slot that holds `key`, or the free one where it belongs. */
static slot *probe(const fsvg_map *map, uint64_t key)
{
    size_t mask = map->slots.len - 1, at = home_of(map, key);
    while (map->slots.items[at].key != 0 && map->slots.items[at].key != key)
        at = (at + 1) & mask;
    return &map->slots.items[at];
}

static fsvg_status grow(fsvg_arena *arena, fsvg_map *map)
{
    fsvg_map grown = {0};
    size_t size = FSVG_MAX(map->slots.len * 2, 16);
    FSVG_TRY(FSVG_EXTEND(arena, grown.slots, size));
    for (size_t i = 0; i < map->slots.len; i++) {
        if (map->slots.items[i].key != 0)
            *probe(&grown, map->slots.items[i].key) = map->slots.items[i];
    }
    FSVG_RELEASE(arena, map->slots);
    map->slots = grown.slots;
    return FSVG_OK;
}

static fsvg_status find_or_add(fsvg_arena *arena, fsvg_map *map, uint64_t key, uint32_t id,
                               uint32_t **found)
{
    if (map->count >= map->slots.len / 8 * 5)
        FSVG_TRY(grow(arena, map));
    slot *own = probe(map, key);
    *found = key != 0 ? &own->id : &map->id_of_zero;
    if (key != 0 ? own->key == 0 : !map->has_zero) {
        own->key = key;
        **found = id;
        map->has_zero |= key == 0;
        map->count++;
    }
    return FSVG_OK;
}

uint32_t fsvg_map_get(const fsvg_map *map, uint64_t key)
{
    if (key == 0 || map->count == 0)
        return map->has_zero ? map->id_of_zero : FSVG_NONE;
    const slot *found = probe(map, key);
    return found->key != 0 ? found->id : FSVG_NONE;
}

fsvg_status fsvg_map_set(fsvg_arena *arena, fsvg_map *map, uint64_t key, uint32_t id)
{
    uint32_t *found;
    FSVG_TRY(find_or_add(arena, map, key, id, &found));
    *found = id;
    return FSVG_OK;
}

fsvg_status fsvg_map_claim(fsvg_arena *arena, fsvg_map *map, uint64_t key, uint32_t *id)
{
    uint32_t *found;
    FSVG_TRY(find_or_add(arena, map, key, *id, &found));
    *id = *found;
    return FSVG_OK;
}

void fsvg_map_release(fsvg_arena *arena, fsvg_map *map)
{
    FSVG_RELEASE(arena, map->slots);
    *map = (fsvg_map){0};
}
