#include "read/profile/perf/data/space.h"

static size_t first_ending_after(const fsvg_perf_space *space, uint64_t address)
{
    size_t low = 0;
    for (size_t high = space->mappings.len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const fsvg_perf_mapping *fsvg_perf_find_mapping(const fsvg_perf_space *space, uint64_t address)
{
    if (!space)
        return NULL;
    size_t at = first_ending_after(space, address);
    return at < space->mappings.len && space->mappings.items[at].start <= address
               ? &space->mappings.items[at]
               : NULL;
}

void fsvg_perf_replace_space(fsvg_perf_spaces *spaces, fsvg_perf_space **space,
                             fsvg_perf_space *other)
{
    if (other)
        other->users++;
    if (*space && --(*space)->users == 0)
        FSVG_RELEASE(spaces->arena, (*space)->mappings);
    *space = other;
}

static fsvg_status make_own(fsvg_perf_spaces *spaces, fsvg_perf_space **space)
{
    const fsvg_perf_space *shared = *space;
    if (shared && shared->users == 1)
        return FSVG_OK;
    fsvg_perf_space *own;
    FSVG_TRY(FSVG_ALLOC(spaces->arena, own, 1));
    for (size_t i = 0; shared && i < shared->mappings.len; i++)
        FSVG_TRY(FSVG_PUSH(spaces->arena, own->mappings, shared->mappings.items[i]));
    fsvg_perf_replace_space(spaces, space, own);
    return FSVG_OK;
}

fsvg_status fsvg_perf_map(fsvg_perf_spaces *spaces, fsvg_perf_space **space,
                          fsvg_perf_mapping added)
{
    /* A JIT makes the same pages executable again and again. */
    const fsvg_perf_mapping *known = fsvg_perf_find_mapping(*space, added.start);
    if (added.end <= added.start || (known && known->end >= added.end &&
                                     known->module == added.module && known->shift == added.shift))
        return FSVG_OK;
    FSVG_TRY(make_own(spaces, space));
    fsvg_perf_space *own = *space;
    own->version = ++spaces->last_version;
    FSVG_TRY(FSVG_RESERVE(spaces->arena, own->mappings, own->mappings.len + 2));
    fsvg_perf_mapping *items = own->mappings.items, pieces[3];
    size_t first = first_ending_after(own, added.start), end = first, count = 0;
    while (end < own->mappings.len && items[end].start < added.end)
        end++;
    if (first < end && items[first].start < added.start) {
        pieces[count] = items[first];
        pieces[count++].end = added.start;
    }
    pieces[count++] = added;
    if (first < end && items[end - 1].end > added.end) {
        pieces[count] = items[end - 1];
        pieces[count++].start = added.end;
    }
    memmove(items + first + count, items + end, (own->mappings.len - end) * sizeof *items);
    memcpy(items + first, pieces, count * sizeof *items);
    own->mappings.len += count - (end - first);
    return FSVG_OK;
}
