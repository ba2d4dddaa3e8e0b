#include "read/symbols/symbols.h"

enum {
    GUID_SIZE = 16,
    MOST_WEIGHED = 64, /* images with unnamed frames; each has a bit */
};

/* A Breakpad id is the build id's first 16 bytes, padded with zeros, read as a little-endian GUID.
 */
static fsvg_str build_id_of(const fsvg_library *library, char digits[2 * GUID_SIZE])
{
    static const uint8_t order[GUID_SIZE] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    if (library->code_id.len > 0 || library->breakpad_id.len < 2 * sizeof order)
        return library->code_id;
    for (size_t i = 0; i < 2 * sizeof order; i++)
        digits[(size_t)order[i / 2] * 2 + i % 2] = fsvg_to_lower(library->breakpad_id.ptr[i]);
    return (fsvg_str){digits, 2 * sizeof order};
}

/* Each process of a raw profile lists its libraries again. */
static fsvg_status find_image(fsvg_symbols *symbols, const fsvg_library *library)
{
    fsvg_reader *reader = symbols->reader;
    char digits[2 * GUID_SIZE];
    fsvg_image image = {.kind =
                            symbols->counts_file_offsets ? FSVG_IMAGE_FILE : FSVG_IMAGE_RELATIVE,
                        .path = library->path.len > 0 ? library->path : library->name,
                        .build_id = build_id_of(library, digits)};
    if (fsvg_str_is(image.path, "[vdso]"))
        image.kind = FSVG_IMAGE_VDSO;
    if (!symbols->symbolizer)
        FSVG_TRY(
            fsvg_symbolizer_new(reader->options->symbols, 1, reader->err, &symbols->symbolizer));
    FSVG_TRY(fsvg_symbolizer_add(symbols->symbolizer, &image, &symbols->last_image));
    if (symbols->last_image < symbols->in_sidecar.len)
        return FSVG_OK;
    if (!symbols->sidecar)
        FSVG_TRY(fsvg_sidecar_load(reader, &symbols->sidecar));
    return FSVG_PUSH(&reader->scratch, symbols->in_sidecar,
                     fsvg_sidecar_find_library(symbols->sidecar, library));
}

fsvg_status fsvg_symbols_find(fsvg_symbols *symbols, const fsvg_library *library, uint64_t address,
                              fsvg_named_frames *frames)
{
    FSVG_TRY(find_image(symbols, library));
    size_t known = frames->len;
    uint32_t table = symbols->in_sidecar.items[symbols->last_image];
    if (table != FSVG_NONE)
        FSVG_TRY(fsvg_sidecar_find(symbols->reader, symbols->sidecar, table, address, frames));
    if (frames->len > known)
        return FSVG_OK;
    fsvg_code_address answer = {.image = symbols->last_image, .address = address};
    FSVG_TRY(fsvg_symbolizer_name(symbols->symbolizer, &answer, 1, true));
    for (uint32_t i = 0; i < answer.frame_count; i++) {
        const fsvg_source_frame *found = &answer.frames[i];
        fsvg_named_frame frame = {
            .function = {.name = found->name, .file = found->file, .line = found->first_line},
            .position = {.line = found->line, .is_inlined = i > 0}};
        FSVG_TRY(FSVG_PUSH(&symbols->reader->scratch, *frames, frame));
    }
    return FSVG_OK;
}

fsvg_status fsvg_symbols_miss(fsvg_symbols *symbols, uint32_t frame)
{
    FSVG_TRY(FSVG_EXTEND(&symbols->reader->scratch, symbols->unnamed_images, (size_t)frame + 1));
    symbols->unnamed_images.items[frame] = symbols->last_image + 1;
    return FSVG_OK;
}

/* A sample counts once for an image, however many of its frames lie there. */
static fsvg_status weigh_unnamed(const fsvg_symbols *symbols, int64_t *unnamed)
{
    fsvg_arena *arena = &symbols->reader->scratch;
    const fsvg_profile *profile = symbols->reader->profile;
    uint32_t images[MOST_WEIGHED], count = 0;
    uint64_t *bit_of_image, *bits_of_stack;
    FSVG_TRY(FSVG_ALLOC(arena, bit_of_image, symbols->in_sidecar.len + 1));
    FSVG_TRY(FSVG_ALLOC(arena, bits_of_stack, profile->stacks.parent.len));
    for (size_t stack = 1; stack < profile->stacks.parent.len; stack++) {
        uint32_t frame = profile->stacks.frame.items[stack];
        uint32_t image =
            frame < symbols->unnamed_images.len ? symbols->unnamed_images.items[frame] : 0;
        if (image > 0 && !bit_of_image[image] && count < MOST_WEIGHED) {
            bit_of_image[image] = (uint64_t)1 << count;
            images[count++] = image - 1;
        }
        bits_of_stack[stack] =
            bits_of_stack[profile->stacks.parent.items[stack]] | bit_of_image[image];
    }
    for (size_t i = 0; i < profile->samples.len; i++)
        for (uint64_t bits = bits_of_stack[profile->samples.items[i].stack]; bits; bits &= bits - 1)
            unnamed[images[__builtin_ctzll(bits)]] +=
                fsvg_sample_weight(fsvg_shown_metric(profile), i);
    return FSVG_OK;
}

fsvg_status fsvg_symbols_report(fsvg_symbols *symbols, const char *remedy)
{
    fsvg_reader *reader = symbols->reader;
    int64_t *unnamed;
    fsvg_str text;
    if (symbols->unnamed_images.len == 0 || reader->profile->metrics.len == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, unnamed, symbols->in_sidecar.len));
    FSVG_TRY(weigh_unnamed(symbols, unnamed));
    FSVG_TRY(fsvg_symbolizer_explain(symbols->symbolizer, unnamed,
                                     fsvg_shown_metric(reader->profile)->sum, &text));
    return text.len > 0 ? fsvg_reader_caveat(reader, "%s %s", text.ptr, remedy) : FSVG_OK;
}

void fsvg_symbols_close(fsvg_symbols *symbols)
{
    fsvg_symbolizer_free(symbols->symbolizer);
}
