#include "read/profile/perf/cache.h"

#include "read/profile/perf/perf.h"

enum {
    /* Addresses can differ without end, as a JIT's do, so the lines are dropped now and then. */
    MOST_BYTES = 24 << 20,
};

void fsvg_perf_cache_clear(fsvg_perf_cache *cache)
{
    fsvg_arena_free(&cache->arena);
    *cache = (fsvg_perf_cache){.reader = cache->reader, .is_java = cache->is_java};
}

fsvg_status fsvg_perf_cache_add(fsvg_perf_cache *cache, fsvg_str line, fsvg_ids *frames)
{
    if (cache->bytes > MOST_BYTES)
        fsvg_perf_cache_clear(cache);
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&cache->arena, &cache->lines, line, &id));
    if (id < cache->frame_ends.len) {
        const uint32_t *ends = cache->frame_ends.items;
        for (uint32_t i = id > 0 ? ends[id - 1] : 0; i < ends[id]; i++)
            FSVG_TRY(FSVG_PUSH(&cache->reader->scratch, *frames, cache->frames.items[i]));
        return FSVG_OK;
    }
    size_t first = frames->len;
    FSVG_TRY(fsvg_perf_add_frames(cache->reader, &cache->arena, line, cache->is_java, frames));
    for (size_t i = first; i < frames->len; i++)
        FSVG_TRY(FSVG_PUSH(&cache->arena, cache->frames, frames->items[i]));
    cache->bytes += 2 * line.len;
    return FSVG_PUSH(&cache->arena, cache->frame_ends, (uint32_t)cache->frames.len);
}

fsvg_status fsvg_perf_cache_place(fsvg_perf_cache *cache, fsvg_str source, uint32_t *frame)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&cache->arena, &cache->sources, source, &id));
    uint64_t key = fsvg_pair(*frame, id);
    uint32_t placed = fsvg_map_get(&cache->placed_frames, key);
    if (placed == FSVG_NONE) {
        placed = *frame;
        FSVG_TRY(fsvg_perf_place_frame(cache->reader, &cache->arena, source, &placed));
        FSVG_TRY(fsvg_map_set(&cache->arena, &cache->placed_frames, key, placed));
    }
    *frame = placed;
    return FSVG_OK;
}
