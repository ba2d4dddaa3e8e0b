/* The pieces of a merge: copying frames, labels, stacks and samples between profiles. */
#include "model/merge.h"

#include "model/weights.h"

fsvg_status fsvg_import_frames(fsvg_profile *into, const fsvg_profile *from, fsvg_arena *arena,
                               uint32_t **frames)
{
    FSVG_TRY(FSVG_ALLOC(arena, *frames, from->frames.list.len));
    for (uint32_t i = 1; i < from->frames.list.len; i++) {
        fsvg_frame_text text = fsvg_frame_describe(&from->frames, i);
        FSVG_TRY(fsvg_profile_frame(into, &text, &(*frames)[i]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_import_labels(fsvg_profile *into, const fsvg_profile *from, fsvg_arena *arena,
                               uint32_t **labels)
{
    FSVG_TRY(FSVG_ALLOC(arena, *labels, from->label_sets.texts.len));
    FSVG_VEC(fsvg_label) copy = {0};
    for (uint32_t i = 1; i < from->label_sets.texts.len; i++) {
        fsvg_labels set = fsvg_profile_labels(from, i);
        FSVG_TRY(FSVG_RESERVE(arena, copy, set.len));
        for (size_t k = 0; k < set.len; k++) {
            fsvg_intern *strings = &into->frames.strings;
            fsvg_str key = fsvg_frames_string(&from->frames, set.items[k].key);
            fsvg_str value = fsvg_frames_string(&from->frames, set.items[k].value);
            FSVG_TRY(fsvg_intern_add(&into->arena, strings, key, &copy.items[k].key));
            FSVG_TRY(fsvg_intern_add(&into->arena, strings, value, &copy.items[k].value));
        }
        fsvg_str bytes = {(const char *)copy.items, set.len * sizeof *copy.items};
        FSVG_TRY(fsvg_intern_add(&into->arena, &into->label_sets, bytes, &(*labels)[i]));
    }
    return FSVG_OK;
}

/* Copies a prefix tree, replacing each item `i` by `items[i]`. */
static fsvg_status import_tree(fsvg_arena *owner, fsvg_stacks *into, const fsvg_stacks *from,
                               const uint32_t *items, fsvg_arena *arena, uint32_t **ids)
{
    size_t count = from->parent.len;
    const uint32_t *parent = from->parent.items, *old_item = from->frame.items;
    uint32_t *moved;
    FSVG_TRY(FSVG_ALLOC(arena, moved, count));
    uint32_t stack = FSVG_ROOT;
    for (size_t i = 1; i < count; i++) {
        if (parent[i] != i - 1)
            stack = moved[parent[i]];
        uint32_t item = items[old_item[i]];
        if (item != FSVG_NONE)
            FSVG_TRY(fsvg_stacks_push(owner, into, item, &stack));
        moved[i] = stack;
    }
    *ids = moved;
    return FSVG_OK;
}

fsvg_status fsvg_import_stacks(fsvg_profile *into, const fsvg_profile *from, const uint32_t *frames,
                               fsvg_arena *arena, uint32_t **stacks)
{
    return import_tree(&into->arena, &into->stacks, &from->stacks, frames, arena, stacks);
}

fsvg_status fsvg_import_lines(fsvg_profile *into, const fsvg_profile *from, const uint32_t *frames,
                              fsvg_arena *arena, uint32_t **lines)
{
    size_t count = from->lines.locations.texts.len;
    uint32_t *locations;
    FSVG_TRY(FSVG_ALLOC(arena, locations, count));
    for (uint32_t i = 0; i < count; i++) {
        fsvg_location location = fsvg_lines_location(&from->lines, i);
        location.frame = frames[location.frame];
        locations[i] = FSVG_NONE;
        if (location.frame == 0 || location.frame == FSVG_NONE)
            continue;
        if (location.file)
            FSVG_TRY(fsvg_intern_add(&into->arena, &into->frames.strings,
                                     fsvg_frames_string(&from->frames, location.file),
                                     &location.file));
        FSVG_TRY(fsvg_lines_add(&into->arena, &into->lines, location, &locations[i]));
    }
    return import_tree(&into->arena, &into->lines.paths, &from->lines.paths, locations, arena,
                       lines);
}

/* The digits of a weight of `from` as an amount in a unit `places` powers of ten finer. */
static fsvg_status convert(const fsvg_metric *from, int64_t digits, int places,
                           fsvg_decimal *amount)
{
    int scale = from->scale - places;
    amount->scale = FSVG_MIN(FSVG_MAX(scale, 0), FSVG_MAX_SCALE);
    bool fits = fsvg_shift_digits(digits, amount->scale - scale, &amount->digits);
    return fits ? FSVG_OK : FSVG_ERR_OVERFLOW;
}

/* `samples` holds new sample ids by old id. The events are already in place from `first_event`. */
static fsvg_status import_weights(fsvg_profile *into, fsvg_metric *to, const fsvg_profile *from,
                                  const fsvg_metric *metric, const uint32_t *samples,
                                  size_t first_event)
{
    int places;
    fsvg_unit_converts(metric->unit, to->unit, &places);
    fsvg_decimal amount;
    for (size_t i = 0; i < metric->by_sample.len; i++) {
        if (samples[i] == FSVG_NONE || metric->by_sample.items[i] == 0)
            continue;
        FSVG_TRY(convert(metric, metric->by_sample.items[i], places, &amount));
        FSVG_TRY(fsvg_metric_add(&into->arena, to, samples[i], amount));
    }
    to->was_rounded |= metric->was_rounded;
    if (into->timing == FSVG_TIMING_NONE)
        return FSVG_OK;
    size_t event = first_event;
    for (size_t i = 0; i < metric->by_event.len; i++) {
        if (samples[from->events.items[i].sample] == FSVG_NONE)
            continue;
        FSVG_TRY(convert(metric, metric->by_event.items[i], places, &amount));
        FSVG_TRY(fsvg_metric_add_event(&into->arena, to, event++, amount));
    }
    return FSVG_OK;
}

static fsvg_status import_samples(fsvg_profile *into, const fsvg_profile *from,
                                  const fsvg_sample *samples, const uint32_t *metrics,
                                  fsvg_arena *scratch)
{
    uint32_t *ids;
    FSVG_TRY(FSVG_ALLOC(scratch, ids, from->samples.len));
    for (size_t i = 0; i < from->samples.len; i++) {
        ids[i] = FSVG_NONE;
        if (samples[i].stack != FSVG_NONE)
            FSVG_TRY(fsvg_profile_sample(into, samples[i], &ids[i]));
    }
    size_t first_event = into->events.len;
    for (size_t i = 0; i < from->events.len && into->timing != FSVG_TIMING_NONE; i++) {
        fsvg_event event = {ids[from->events.items[i].sample], from->events.items[i].time};
        if (event.sample != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(&into->arena, into->events, event));
    }
    for (uint32_t i = 0; i < from->metrics.len; i++) {
        uint32_t to = metrics ? metrics[i] : i;
        if (to != FSVG_NONE)
            FSVG_TRY(import_weights(into, &into->metrics.items[to], from, &from->metrics.items[i],
                                    ids, first_event));
    }
    return FSVG_OK;
}

fsvg_status fsvg_import_samples(fsvg_profile *into, const fsvg_profile *from,
                                const fsvg_sample *samples, const uint32_t *metrics)
{
    fsvg_arena scratch = {0};
    fsvg_status status = import_samples(into, from, samples, metrics, &scratch);
    fsvg_arena_free(&scratch);
    return status;
}
