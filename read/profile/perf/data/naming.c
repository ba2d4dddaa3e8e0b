#include "read/profile/perf/data/naming.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    IMAGES_AT_ONCE = 64
};

/* Many sites lie in one function, and demangling is slow, so frames are made once for each key.
 * The symbolizer gives the same pointer for the same name. */
typedef struct frame_key {
    const char *name, *file;
    uint64_t address;
    uint32_t module, line, first_line, is_inlined;
} frame_key;

typedef struct namer {
    fsvg_reader *reader;
    const fsvg_perf_sites *sites;
    fsvg_arena arena;
    fsvg_code_address *answers; /* of the sites that have an image */
    uint32_t *answer_by_site;   /* FSVG_NONE for the others */
    size_t answer_count, image_count;

    fsvg_intern keys;
    fsvg_perf_frames frames; /* of each key in turn */
    fsvg_ids ends;
} namer;

static fsvg_status ask_symbolizer(namer *n)
{
    const fsvg_perf_sites *sites = n->sites;
    FSVG_TRY(FSVG_ALLOC(&n->arena, n->answers, sites->list.len));
    FSVG_TRY(FSVG_ALLOC(&n->arena, n->answer_by_site, sites->list.len));
    for (size_t i = 0; i < sites->list.len; i++) {
        const fsvg_perf_site *site = &sites->list.items[i];
        uint32_t image = sites->modules.items[site->module].image_id;
        n->answer_by_site[i] = image == FSVG_NONE ? FSVG_NONE : (uint32_t)n->answer_count;
        if (image == FSVG_NONE)
            continue;
        n->answers[n->answer_count++] =
            (fsvg_code_address){.image = image, .address = site->address};
        n->image_count = FSVG_MAX(n->image_count, (size_t)image + 1);
    }
    return fsvg_symbolizer_name(sites->symbolizer, n->answers, n->answer_count, true);
}

static fsvg_status make_frames(namer *n, const frame_key *key, const fsvg_source_frame *source)
{
    fsvg_str module = n->sites->modules.items[key->module].image.path;
    char address[sizeof(uint64_t) * 2 + 1];
    snprintf(address, sizeof address, "%" PRIx64, key->address);
    fsvg_perf_code code = {
        .symbol = source->name,
        .module = source->module.len > 0 ? source->module : module,
        .address = fsvg_str_of(address),
        .file = source->file,
        .first_line = source->first_line,
        .position = {.line = key->line, .is_inlined = key->is_inlined},
    };
    if (key->line > 0 && fsvg_perf_shows_source(n->reader))
        FSVG_TRY(fsvg_arena_print(&n->arena, &code.source, "%.*s:%" PRIu32,
                                  FSVG_SPREAD(fsvg_str_split_last(source->file, '/').after),
                                  key->line));
    FSVG_TRY(fsvg_perf_name(n->reader, &n->arena, &code, &n->frames));
    return FSVG_PUSH(&n->arena, n->ends, (uint32_t)n->frames.len);
}

static fsvg_status add_frames(namer *n, const fsvg_perf_site *site, const fsvg_source_frame *source,
                              bool is_inlined, fsvg_perf_places *places)
{
    fsvg_reader *reader = n->reader;
    bool wants_line = fsvg_reader_wants_lines(reader) || fsvg_perf_shows_source(reader);
    frame_key key = {
        .name = source->name.ptr,
        .file = source->file.ptr,
        .address = source->name.len == 0 && reader->options->collapse.addrs ? site->address : 0,
        .module = site->module,
        .line = wants_line ? source->line : 0,
        .first_line = source->first_line,
        .is_inlined = is_inlined,
    };
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&n->arena, &n->keys, (fsvg_str){(const char *)&key, sizeof key}, &id));
    if (id == n->ends.len)
        FSVG_TRY(make_frames(n, &key, source));
    for (uint32_t i = id > 0 ? n->ends.items[id - 1] : 0; i < n->ends.items[id]; i++)
        FSVG_TRY(FSVG_PUSH(&reader->scratch, places->frames, n->frames.items[i]));
    return FSVG_OK;
}

static fsvg_status add_place(namer *n, size_t id, fsvg_perf_places *places)
{
    static const fsvg_source_frame unnamed = {0}, truncated = {.name = {"[truncated]", 11}};
    const fsvg_perf_site *site = &n->sites->list.items[id];
    if (id == FSVG_PERF_LIMIT_SITE && n->sites->exceeds_limit)
        return FSVG_OK;
    if (id < FSVG_PERF_FIRST_ADDRESS_SITE)
        return add_frames(n, site, &truncated, false, places);
    uint32_t answer = n->answer_by_site[id];
    if (answer == FSVG_NONE || n->answers[answer].frame_count == 0)
        return add_frames(n, site, &unnamed, false, places);
    size_t count = n->reader->options->collapse.no_inline ? 1 : n->answers[answer].frame_count;
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(add_frames(n, site, &n->answers[answer].frames[i], i > 0, places));
    return FSVG_OK;
}

/* Adds up the samples that have a nameless frame in each of some images. `slot_by_site` numbers
 * those images from 1, and `images` lists them. A stack's bits say which are on it. */
static void weigh_unnamed(const fsvg_profile *profile, const uint32_t *slot_by_site,
                          const fsvg_ids *images, size_t first, uint64_t *bits, int64_t *unnamed)
{
    const fsvg_stacks *stacks = &profile->stacks;
    for (size_t i = 1; i < stacks->parent.len; i++) {
        uint32_t frame = stacks->frame.items[i];
        size_t slot =
            frame < FSVG_PERF_FIRST_PLACE ? 0 : slot_by_site[frame - FSVG_PERF_FIRST_PLACE];
        bits[i] = bits[stacks->parent.items[i]];
        if (slot > first && slot <= first + IMAGES_AT_ONCE)
            bits[i] |= (uint64_t)1 << (slot - 1 - first);
    }
    const fsvg_metric *metric = fsvg_shown_metric(profile);
    for (size_t i = 0; i < profile->samples.len; i++)
        for (uint64_t left = bits[profile->samples.items[i].stack]; left != 0; left &= left - 1)
            unnamed[images->items[first + (size_t)__builtin_ctzll(left)]] +=
                fsvg_sample_weight(metric, i);
}

static fsvg_status explain_unnamed(namer *n)
{
    const fsvg_profile *profile = n->reader->profile;
    uint32_t *slot_by_site, *slot_by_image;
    FSVG_TRY(FSVG_ALLOC(&n->arena, slot_by_site, n->sites->list.len));
    FSVG_TRY(FSVG_ALLOC(&n->arena, slot_by_image, n->image_count));
    fsvg_ids images = {0};
    for (size_t i = 0; i < n->sites->list.len; i++) {
        uint32_t answer = n->answer_by_site[i];
        if (answer == FSVG_NONE || n->answers[answer].frame_count > 0)
            continue;
        uint32_t image = n->answers[answer].image;
        if (slot_by_image[image] == 0) {
            FSVG_TRY(FSVG_PUSH(&n->arena, images, image));
            slot_by_image[image] = (uint32_t)images.len;
        }
        slot_by_site[i] = slot_by_image[image];
    }
    if (images.len == 0 || profile->metrics.len == 0)
        return FSVG_OK;

    uint64_t *bits;
    int64_t *unnamed;
    FSVG_TRY(FSVG_ALLOC(&n->arena, bits, profile->stacks.parent.len));
    FSVG_TRY(FSVG_ALLOC(&n->arena, unnamed, n->image_count));
    for (size_t first = 0; first < images.len; first += IMAGES_AT_ONCE)
        weigh_unnamed(profile, slot_by_site, &images, first, bits, unnamed);
    fsvg_str text;
    FSVG_TRY(fsvg_symbolizer_explain(n->sites->symbolizer, unnamed, fsvg_shown_metric(profile)->sum,
                                     &text));
    return text.len > 0 ? fsvg_reader_caveat(n->reader, "%s", text.ptr) : FSVG_OK;
}

static fsvg_status name_sites(namer *n, fsvg_perf_places *places)
{
    FSVG_TRY(ask_symbolizer(n));
    for (size_t i = 0; i < n->sites->list.len; i++) {
        FSVG_TRY(add_place(n, i, places));
        FSVG_TRY(fsvg_perf_close_place(n->reader, places, &(uint32_t){0}));
    }
    return explain_unnamed(n);
}

fsvg_status fsvg_perf_name_sites(fsvg_reader *reader, const fsvg_perf_sites *sites,
                                 fsvg_perf_places *places)
{
    namer n = {.reader = reader, .sites = sites};
    fsvg_status status = name_sites(&n, places);
    fsvg_arena_free(&n.arena);
    return status;
}
