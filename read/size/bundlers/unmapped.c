/* Bundlers write no mappings for imported data, such as JSON, but their metadata lists it. The
 * largest input that a map leaves out gets the longest stretch without an owner, and so on down. */
#include "read/size/bundlers/metadata.h"

#include "base/sort.h"
#include "read/size/web/file_types.h"

#include <stdlib.h>

enum {
    UNMAPPED = 0,     /* the first source */
    SHORTEST_GAP = 64 /* bytes; shorter ones are the bundler's own glue */
};

typedef struct gap {
    size_t run;
    uint64_t length;
} gap;

typedef struct piece {
    size_t run, order;
    uint64_t length;
    uint32_t source;
} piece;

typedef FSVG_VEC(piece) pieces;

static fsvg_str base_name(fsvg_str name)
{
    return fsvg_str_split_last(fsvg_str_split(name, '?').before, '/').after;
}

static bool is_data(fsvg_str name)
{
    static const char *const code[] = {"ts", "tsx", "jsx", "mts", "cts", "vue", "svelte", "astro"};
    fsvg_split parts = fsvg_str_split_last(base_name(name), '.');
    for (size_t i = 0; i < FSVG_COUNT(code); i++)
        if (fsvg_str_is(parts.after, code[i]))
            return false;
    return parts.found && fsvg_module_kind_of(base_name(name)) == FSVG_MODULE_OTHER &&
           !fsvg_is_page(name) && !fsvg_is_image_or_font(name);
}

static int largest_input_first(const void *left, const void *right)
{
    const fsvg_metadata_input *a = left, *b = right;
    return a->bytes != b->bytes ? FSVG_COMPARE(b->bytes, a->bytes)
                                : FSVG_COMPARE(a->source, b->source);
}

/* Code that was minified away has no mappings either, so without exact sizes only data counts. */
static fsvg_status find_left_out(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                                 const fsvg_module *module, fsvg_arena *arena,
                                 fsvg_metadata_inputs *left_out)
{
    fsvg_metadata_input whole = {file->origin, module->size.in[FSVG_SIZE_RAW]};
    fsvg_metadata_inputs inputs =
        file->origin != 0 ? (fsvg_metadata_inputs){&whole, 1, 1} : file->inputs;
    bool is_exact = meta->has_sizes && !meta->inputs_are_unminified;
    fsvg_intern mapped = {0};
    fsvg_map seen = {0};
    uint32_t id;
    for (size_t i = 0; i < module->sources.len; i++)
        FSVG_TRY(fsvg_intern_add(arena, &mapped, base_name(module->sources.items[i].name), &id));
    for (uint32_t i = 0; i < inputs.len; i++) {
        fsvg_str name = meta->source_names.texts.items[inputs.items[i].source];
        id = i;
        if (name.len == 0 || inputs.items[i].bytes == 0 || !(is_exact || is_data(name)) ||
            fsvg_intern_find(&mapped, base_name(name)) != FSVG_NONE)
            continue;
        FSVG_TRY(fsvg_map_claim(arena, &seen, inputs.items[i].source, &id));
        if (id == i)
            FSVG_TRY(FSVG_PUSH(arena, *left_out, inputs.items[i]));
    }
    if (left_out->len > 1)
        qsort(left_out->items, left_out->len, sizeof *left_out->items, largest_input_first);
    return FSVG_OK;
}

static uint64_t length_of(fsvg_runs runs, size_t run)
{
    return runs.items[run].end - (run > 0 ? runs.items[run - 1].end : 0);
}

static int longest_gap_first(const void *left, const void *right)
{
    const gap *a = left, *b = right;
    return a->length != b->length ? FSVG_COMPARE(b->length, a->length)
                                  : FSVG_COMPARE(a->run, b->run);
}

static fsvg_status share_gaps(const fsvg_metadata *meta, fsvg_metadata_inputs inputs,
                              fsvg_module *module, fsvg_arena *arena, pieces *given)
{
    fsvg_arena *kept = &meta->reader->bundle->arena;
    FSVG_VEC(gap) gaps = {0};
    for (size_t i = 0; i < module->runs.len; i++)
        if (module->runs.items[i].source == UNMAPPED && length_of(module->runs, i) >= SHORTEST_GAP)
            FSVG_TRY(FSVG_PUSH(arena, gaps, (gap){i, length_of(module->runs, i)}));
    if (gaps.len > 1)
        qsort(gaps.items, gaps.len, sizeof *gaps.items, longest_gap_first);
    for (size_t i = 0, next = 0; i < inputs.len && next < gaps.len; i++) {
        fsvg_str name = meta->source_names.texts.items[inputs.items[i].source];
        uint32_t source = (uint32_t)module->sources.len;
        FSVG_TRY(fsvg_arena_copy(kept, name, &name));
        FSVG_TRY(fsvg_module_add_source(kept, module, name, FSVG_NONE));
        for (uint64_t due = (uint64_t)inputs.items[i].bytes; due > 0 && next < gaps.len;) {
            gap *from = &gaps.items[next];
            piece taken = {from->run, given->len, FSVG_MIN(due, from->length), source};
            FSVG_TRY(FSVG_PUSH(arena, *given, taken));
            due -= taken.length;
            from->length -= taken.length;
            next += from->length < SHORTEST_GAP;
        }
    }
    return FSVG_OK;
}

static int in_file_order(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    return a->run != b->run ? FSVG_COMPARE(a->run, b->run) : FSVG_COMPARE(a->order, b->order);
}

static fsvg_status name_unmapped(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                                 fsvg_module *module, fsvg_arena *arena)
{
    fsvg_arena *kept = &meta->reader->bundle->arena;
    fsvg_metadata_inputs inputs = {0};
    pieces given = {0};
    FSVG_TRY(find_left_out(meta, file, module, arena, &inputs));
    FSVG_TRY(share_gaps(meta, inputs, module, arena, &given));
    if (given.len == 0)
        return FSVG_OK;
    qsort(given.items, given.len, sizeof *given.items, in_file_order);
    fsvg_runs runs = module->runs;
    module->runs = (fsvg_runs){0};
    for (size_t i = 0; i < module->sources.len; i++)
        module->sources.items[i].size = (fsvg_sizes){0};
    for (size_t i = 0, next = 0; i < runs.len; i++) {
        uint64_t rest = length_of(runs, i);
        for (; next < given.len && given.items[next].run == i; next++) {
            piece taken = given.items[next];
            FSVG_TRY(fsvg_module_add_run(kept, module, taken.source, taken.length));
            rest -= taken.length;
        }
        FSVG_TRY(fsvg_module_add_run(kept, module, runs.items[i].source, rest));
    }
    return FSVG_OK;
}

fsvg_status fsvg_metadata_name_unmapped(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                                        fsvg_module *module)
{
    if (module->runs.len == 0 || !fsvg_is_bracketed(module->sources.items[UNMAPPED].name))
        return FSVG_OK;
    fsvg_arena arena = {0};
    fsvg_status status = name_unmapped(meta, file, module, &arena);
    fsvg_arena_free(&arena);
    return status;
}
