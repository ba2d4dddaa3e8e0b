#include "read/size/binary/firmware.h"

#include "base/sort.h"

enum {
    ROUND_ADDRESS = 256, /* regions start at multiples of this */
    FAR_APART = 1 << 20, /* more lies between regions, not in one */
    MOST_SEGMENTS = 1 << 10,
};

/* A section where it runs, or its copy where it is stored. */
typedef struct place {
    uint64_t start, size;
    uint32_t section;
    const fsvg_elf_segment *segment;
    bool is_copy, is_copied;
} place;

typedef struct planner {
    const fsvg_elf_section *sections;
    const fsvg_spans *regions;
    fsvg_firmware *firmware;
    FSVG_VEC(place) places;
    bool has_copies;
} planner;

/* AVR has more kinds of memory. */
static bool is_elsewhere(const fsvg_elf_section *section)
{
    static const char *const names[] = {".eeprom", ".fuse", ".lock", ".signature",
                                        ".user_signatures"};
    for (size_t i = 0; i < FSVG_COUNT(names); i++)
        if (fsvg_str_is(section->name, names[i]))
            return true;
    return false;
}

static const fsvg_elf_segment *segment_of(const fsvg_elf *elf, const fsvg_elf_section *section)
{
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(elf);
    for (size_t i = 0; i < FSVG_MIN(segments->len, MOST_SEGMENTS); i++) {
        const fsvg_elf_segment *s = &segments->items[i];
        if (section->address - s->address < s->memory_size &&
            (section->file_size == 0 || section->offset - s->offset < s->file_size))
            return s;
    }
    return NULL;
}

static fsvg_status add_places(planner *p, const fsvg_elf *elf, uint32_t index, fsvg_arena *arena)
{
    const fsvg_elf_section *section = &p->sections[index];
    place runs = {
        section->address, section->memory_size, index, segment_of(elf, section), false, false};
    place stored = runs;
    if (runs.segment && section->file_size > 0)
        stored.start += runs.segment->load_address - runs.segment->address;
    runs.is_copied = stored.is_copy = stored.start != runs.start;
    FSVG_TRY(FSVG_PUSH(arena, p->places, runs));
    return stored.is_copy ? FSVG_PUSH(arena, p->places, stored) : FSVG_OK;
}

static int by_start(const void *context, uint32_t a, uint32_t b)
{
    const place *places = context;
    return FSVG_COMPARE(places[a].start, places[b].start);
}

/* Whether `next` is in the region of `last`, whose places reach `end`. */
static bool continues(planner *p, const place *last, uint64_t end, const place *next)
{
    const fsvg_span *region = fsvg_spans_find(p->regions, last->start);
    if (region)
        return next->start <= region->end - (next->size > 0);
    uint64_t gap = next->start - FSVG_MIN(end, next->start);
    if (gap < FSVG_MAX(p->sections[next->section].alignment, 1) ||
        (gap < FAR_APART &&
         (next->start % ROUND_ADDRESS != 0 || (next->segment && next->segment == last->segment))))
        return true;
    if (gap < FAR_APART && next->size > 0 && gap > p->firmware->doubtful_gap) {
        p->firmware->doubtful_gap = gap;
        p->firmware->after_doubtful_gap = &p->sections[next->section];
    }
    return false;
}

/* As `size` adds them up: text and data, and data and bss. */
static fsvg_placement by_flags(const fsvg_elf_section *section)
{
    return (fsvg_placement){section->file_size > 0, section->is_writable};
}

static void settle_region(planner *p, const uint32_t *ids, size_t count, uint64_t end)
{
    bool has_stored = false, has_zeroed = false, has_copy = false, has_copied = false;
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++) {
        const place *at = &p->places.items[ids[i]];
        const fsvg_elf_section *section = &p->sections[at->section];
        used += at->size;
        has_copy |= at->is_copy;
        has_copied |= at->is_copied;
        has_stored |= !section->is_writable && section->file_size > 0;
        has_zeroed |= section->is_writable && section->file_size == 0 && at->size > 0;
    }
    bool is_flash = has_copy || (has_stored && !has_copied);
    /* A program that is loaded whole into one memory has no flash of its own. */
    bool is_mixed = is_flash && has_zeroed && !p->has_copies;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = p->places.items[ids[i]].section;
        fsvg_placement *placement = &p->firmware->sections[index];
        if (is_mixed)
            *placement = by_flags(&p->sections[index]);
        else
            *(is_flash ? &placement->is_in_flash : &placement->is_in_ram) = true;
    }
    uint64_t start = p->places.items[ids[0]].start;
    const fsvg_span *region = fsvg_spans_find(p->regions, start);
    uint64_t extent = end - (region ? region->start : start);
    if (!is_mixed && used > 0 && extent > used)
        *(is_flash ? &p->firmware->flash_gaps : &p->firmware->ram_gaps) += extent - used;
}

static fsvg_status settle_regions(planner *p, fsvg_arena *arena)
{
    uint32_t *ids;
    FSVG_TRY(FSVG_ALLOC(arena, ids, p->places.len));
    for (uint32_t i = 0; i < p->places.len; i++) {
        ids[i] = i;
        p->has_copies |= p->places.items[i].is_copy;
    }
    FSVG_TRY(fsvg_sort_ids(ids, p->places.len, by_start, p->places.items));
    for (size_t first = 0, next; first < p->places.len; first = next) {
        uint64_t end = 0;
        next = first;
        do {
            const place *at = &p->places.items[ids[next++]];
            end = FSVG_MAX(end, at->start + at->size);
        } while (next < p->places.len &&
                 continues(p, &p->places.items[ids[next - 1]], end, &p->places.items[ids[next]]));
        settle_region(p, ids + first, next - first, end);
    }
    return FSVG_OK;
}

fsvg_status fsvg_place_firmware(const fsvg_elf *elf, const fsvg_spans *regions, fsvg_arena *arena,
                                fsvg_firmware *firmware)
{
    const fsvg_elf_layout *layout = fsvg_elf_layout_of(elf);
    planner p = {.sections = layout->sections.items, .regions = regions, .firmware = firmware};
    /* Objects have no addresses yet, and an operating system's programs are not stored at any. */
    bool has_addresses = !layout->is_relocatable && !fsvg_elf_find_section(elf, ".dynamic") &&
                         !fsvg_elf_find_section(elf, ".note.ABI-tag");
    *firmware = (fsvg_firmware){0};
    FSVG_TRY(FSVG_ALLOC(arena, firmware->sections, layout->sections.len));
    for (uint32_t i = 0; i < layout->sections.len; i++) {
        const fsvg_elf_section *section = &p.sections[i];
        if (!section->is_loaded || is_elsewhere(section))
            continue;
        if (!has_addresses)
            firmware->sections[i] = by_flags(section);
        else if (!section->is_thread_local || section->file_size > 0)
            FSVG_TRY(add_places(&p, elf, i, arena));
    }
    return settle_regions(&p, arena);
}
