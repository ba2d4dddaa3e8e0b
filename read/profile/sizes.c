/* A list of sizes as a profile: each part of a path is a frame. */
#include "read/formats.h"
#include "read/size/lists/list.h"

typedef struct converter {
    fsvg_profile *profile;
    const fsvg_module *module;
    int scale;
    fsvg_weight weights[2]; /* size, and memory where the list has it */
    size_t weight_count;
} converter;

static fsvg_status add_metrics(converter *c)
{
    fsvg_str unit = fsvg_str_of(c->module->has_no_unit ? FSVG_SOME_UNIT : FSVG_UNIT_BYTES);
    static const char *const names[] = {"size", "memory"};
    size_t count = c->weight_count = c->module->has[FSVG_SIZE_MEMORY] ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        FSVG_TRY(
            fsvg_profile_metric(c->profile, fsvg_str_of(names[i]), unit, &c->weights[i].metric));
        fsvg_profile_define(c->profile, c->weights[i].metric, fsvg_exact(FSVG_RESOURCE_SIZE));
    }
    return FSVG_OK;
}

static fsvg_status record(converter *c, uint32_t stack, const fsvg_sizes *size)
{
    c->weights[0].amount = (fsvg_decimal){size->in[FSVG_SIZE_RAW], c->scale};
    c->weights[1].amount = (fsvg_decimal){size->in[FSVG_SIZE_MEMORY], c->scale};
    return fsvg_profile_record(c->profile, (fsvg_sample){.stack = stack}, FSVG_NO_TIME, c->weights,
                               c->weight_count);
}

static fsvg_status convert(converter *c, fsvg_arena *arena)
{
    const fsvg_sources *sources = &c->module->sources;
    uint32_t *stacks;
    bool *has_children;
    FSVG_TRY(add_metrics(c));
    FSVG_TRY(FSVG_ALLOC(arena, stacks, sources->len));
    FSVG_TRY(FSVG_ALLOC(arena, has_children, sources->len));
    for (size_t i = 0; i < sources->len; i++)
        if (sources->items[i].parent != FSVG_NONE)
            has_children[sources->items[i].parent] = true;
    for (size_t i = 0; i < sources->len; i++) {
        const fsvg_source *source = &sources->items[i];
        uint32_t frame;
        stacks[i] = source->parent == FSVG_NONE ? FSVG_ROOT : stacks[source->parent];
        if (stacks[i] == FSVG_ROOT || !fsvg_str_is(source->name, FSVG_ITSELF)) {
            FSVG_TRY(
                fsvg_profile_frame(c->profile, &(fsvg_frame_text){.name = source->name}, &frame));
            FSVG_TRY(fsvg_profile_push(c->profile, frame, &stacks[i]));
        }
        if (!has_children[i])
            FSVG_TRY(record(c, stacks[i], &source->size));
    }
    return FSVG_OK;
}

static fsvg_status read_into(fsvg_reader *reader, int64_t du_unit, fsvg_bundle *bundle)
{
    fsvg_read_options options = *reader->options;
    options.metric = fsvg_size_metric_name(FSVG_SIZE_MEMORY); /* a profile keeps every metric */
    fsvg_size_reader sizes = {.in = reader->in,
                              .bundle = bundle,
                              .options = &options,
                              .warnings = reader->warnings,
                              .err = reader->err};
    converter c = {.profile = reader->profile};
    fsvg_status status = fsvg_read_size_list(&sizes, du_unit, &c.scale);
    fsvg_arena_free(&sizes.scratch);
    FSVG_TRY(status);
    for (size_t i = 0; i < bundle->notes.texts.len; i++) {
        fsvg_warn(reader->warnings, "%s", bundle->notes.texts.items[i].ptr);
        FSVG_TRY(fsvg_profile_note(reader->profile, "%s", bundle->notes.texts.items[i].ptr));
    }
    c.module = &bundle->modules.items[0];
    return convert(&c, &reader->scratch);
}

static fsvg_status read_list(fsvg_reader *reader, int64_t du_unit)
{
    fsvg_bundle bundle = {0};
    fsvg_status status = read_into(reader, du_unit, &bundle);
    fsvg_bundle_release(&bundle);
    return status;
}

static fsvg_status read_sizes(fsvg_reader *reader)
{
    return read_list(reader, FSVG_DU_UNKNOWN);
}

static fsvg_status read_du_ab(fsvg_reader *reader)
{
    return read_list(reader, FSVG_DU_BYTES);
}

static fsvg_status read_du_ak(fsvg_reader *reader)
{
    return read_list(reader, FSVG_DU_KIBIBYTES);
}

static bool sniff_sizes(fsvg_str head)
{
    return fsvg_sniff_size_list(head, true);
}

const fsvg_format fsvg_format_sizes = {
    .name = "sizes",
    .summary = FSVG_SIZES_SUMMARY,
    .sniff = sniff_sizes,
    .traits = {.has_paths = true},
    .read = read_sizes,
};

const fsvg_format fsvg_format_du_ab = {
    .name = "du-ab",
    .summary = FSVG_DU_AB_SUMMARY,
    .traits = {.has_paths = true},
    .read = read_du_ab,
};

const fsvg_format fsvg_format_du_ak = {
    .name = "du-ak",
    .summary = FSVG_DU_AK_SUMMARY,
    .traits = {.has_paths = true},
    .read = read_du_ak,
};
