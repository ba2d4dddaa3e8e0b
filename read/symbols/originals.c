#include "read/symbols/originals.h"

#include "base/sort.h"
#include "read/symbols/source_map.h"
#include "read/symbols/vlq.h"

#include <stdlib.h>

enum field {
    COLUMN,
    SOURCE,
    SOURCE_LINE,
    SOURCE_COLUMN,
    NAME,
    FIELD_COUNT,
};

typedef struct decoder {
    fsvg_originals *to;
    fsvg_arena *arena;
    fsvg_vlq_digits digits;
    const fsvg_map_section *section;
    int64_t sums[FIELD_COUNT]; /* every field is a step from the last of its kind */
} decoder;

/* Fails with FSVG_ERR_SYNTAX, undescribed. */
static fsvg_status add_segment(decoder *d, uint32_t line, fsvg_str segment)
{
    const int64_t ends[FIELD_COUNT] = {INT32_MAX, (int64_t)d->section->sources.len, INT32_MAX,
                                       INT32_MAX, INT32_MAX};
    int64_t fields[FIELD_COUNT];
    size_t count = fsvg_take_segment(&d->digits, &segment, fields);
    for (size_t i = 0; i < count; i++) {
        d->sums[i] += fields[i];
        if (d->sums[i] < 0 || d->sums[i] >= ends[i])
            return FSVG_ERR_SYNTAX;
    }
    bool has_name = count > NAME && (uint64_t)d->sums[NAME] < d->section->names.len;
    fsvg_mapping mapping = {
        .line = line,
        .column = (uint32_t)d->sums[COLUMN],
        .source =
            count > SOURCE ? (uint32_t)(d->to->sources.len + (size_t)d->sums[SOURCE]) : FSVG_NONE,
        .name = has_name ? (uint32_t)(d->to->names.len + (size_t)d->sums[NAME]) : FSVG_NONE,
        .source_line = (uint32_t)d->sums[SOURCE_LINE],
        .source_column = (uint32_t)d->sums[SOURCE_COLUMN],
    };
    return count == 0 ? FSVG_ERR_SYNTAX : FSVG_PUSH(d->arena, d->to->mappings, mapping);
}

static fsvg_status append_copies(fsvg_arena *arena, fsvg_strs *all, const fsvg_strs *more)
{
    for (size_t i = 0; i < more->len; i++) {
        fsvg_str copy;
        FSVG_TRY(fsvg_arena_copy(arena, more->items[i], &copy));
        FSVG_TRY(FSVG_PUSH(arena, *all, copy));
    }
    return FSVG_OK;
}

static fsvg_status add_section(decoder *d, const fsvg_map_section *section)
{
    d->section = section;
    memset(d->sums, 0, sizeof d->sums);
    d->sums[COLUMN] = section->column;
    fsvg_str rest = section->mappings, segments, segment;
    for (int64_t line = section->line; fsvg_str_next_field(&rest, ';', &segments); line++) {
        while (fsvg_str_next_field(&segments, ',', &segment))
            if (segment.len > 0)
                FSVG_TRY(line < INT32_MAX ? add_segment(d, (uint32_t)line, segment)
                                          : FSVG_ERR_SYNTAX);
        d->sums[COLUMN] = 0;
    }
    FSVG_TRY(append_copies(d->arena, &d->to->sources, &section->sources));
    return append_copies(d->arena, &d->to->names, &section->names);
}

static int by_position(const void *left, const void *right)
{
    const fsvg_mapping *a = left, *b = right;
    int order = FSVG_COMPARE(fsvg_pair(a->line, a->column), fsvg_pair(b->line, b->column));
    return order ? order : memcmp(a, b, sizeof *a);
}

static void sort_mappings(fsvg_mapping *all, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (fsvg_pair(all[i].line, all[i].column) < fsvg_pair(all[i - 1].line, all[i - 1].column)) {
            qsort(all, count, sizeof *all, by_position);
            return;
        }
    }
}

static fsvg_status read_and_decode(fsvg_input *in, decoder *d, fsvg_arena *scratch, fsvg_error *err)
{
    fsvg_source_map map;
    FSVG_TRY(fsvg_read_named_source_map(in, scratch, &map, err));
    for (size_t i = 0; i < map.sections.len; i++) {
        fsvg_status status = add_section(d, &map.sections.items[i]);
        if (status == FSVG_ERR_SYNTAX)
            return fsvg_fail(err, status, "%s: \"mappings\" is malformed", fsvg_input_name(in));
        FSVG_TRY(status);
    }
    sort_mappings(d->to->mappings.items, d->to->mappings.len);
    return FSVG_OK;
}

fsvg_status fsvg_read_originals(fsvg_input *in, fsvg_arena *arena, fsvg_originals *originals,
                                fsvg_error *err)
{
    *originals = (fsvg_originals){0};
    decoder d = {.to = originals, .arena = arena};
    fsvg_arena scratch = {0};
    fsvg_vlq_init(&d.digits);
    fsvg_status status = read_and_decode(in, &d, &scratch, err);
    fsvg_arena_free(&scratch);
    return status;
}

size_t fsvg_mappings_before(const fsvg_originals *originals, uint32_t line, uint64_t column)
{
    size_t low = 0;
    for (size_t high = originals->mappings.len; low < high;) {
        size_t middle = low + (high - low) / 2;
        const fsvg_mapping *at = &originals->mappings.items[middle];
        if (at->line < line || (at->line == line && at->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const fsvg_mapping *fsvg_find_mapping(const fsvg_originals *originals, uint32_t line,
                                      uint32_t column)
{
    size_t end = fsvg_mappings_before(originals, line, (uint64_t)column + 1);
    const fsvg_mapping *last = end > 0 ? &originals->mappings.items[end - 1] : NULL;
    return last && last->line == line && last->source != FSVG_NONE ? last : NULL;
}

const fsvg_mapping *fsvg_find_line_mapping(const fsvg_originals *originals, uint32_t line)
{
    const fsvg_mapping *first = NULL;
    for (size_t i = fsvg_mappings_before(originals, line, 0); i < originals->mappings.len; i++) {
        const fsvg_mapping *at = &originals->mappings.items[i];
        if (at->line != line)
            break;
        if (at->source == FSVG_NONE)
            continue;
        if (first && (at->source != first->source || at->source_line != first->source_line))
            return NULL;
        first = first ? first : at;
    }
    return first;
}
