#include "model/profile.h"

#include "base/output.h"

enum {
    MOST_UNINDEXED_METRICS = 64
};

fsvg_status fsvg_profile_init(fsvg_profile *profile)
{
    *profile = (fsvg_profile){.recorded_at = FSVG_NO_TIME};
    FSVG_TRY(fsvg_frames_init(&profile->arena, &profile->frames));
    FSVG_TRY(fsvg_stacks_init(&profile->arena, &profile->stacks));
    FSVG_TRY(fsvg_lines_init(&profile->arena, &profile->lines));
    uint32_t no_labels;
    return fsvg_intern_add(&profile->arena, &profile->label_sets, FSVG_STR(""), &no_labels);
}

void fsvg_profile_release(fsvg_profile *profile)
{
    fsvg_arena_free(&profile->arena);
    *profile = (fsvg_profile){0};
}

fsvg_labels fsvg_profile_labels(const fsvg_profile *profile, uint32_t labels)
{
    fsvg_str bytes = profile->label_sets.texts.items[labels];
    return (fsvg_labels){(const void *)bytes.ptr, bytes.len / sizeof(fsvg_label)};
}

fsvg_status fsvg_profile_label(fsvg_profile *profile, fsvg_str key, fsvg_str value,
                               uint32_t *labels)
{
    fsvg_arena *arena = &profile->arena;
    fsvg_label added;
    FSVG_TRY(fsvg_intern_add(arena, &profile->frames.strings, key, &added.key));
    FSVG_TRY(fsvg_intern_add(arena, &profile->frames.strings, value, &added.value));

    fsvg_labels old = fsvg_profile_labels(profile, *labels);
    FSVG_VEC(fsvg_label) set = {0};
    FSVG_TRY(FSVG_RESERVE(arena, set, old.len + 1));
    size_t i = 0;
    while (i < old.len &&
           fsvg_str_compare(fsvg_frames_string(&profile->frames, old.items[i].key), key) < 0)
        set.items[set.len++] = old.items[i++];
    set.items[set.len++] = added;
    for (; i < old.len; i++) {
        if (old.items[i].key != added.key)
            set.items[set.len++] = old.items[i];
    }
    fsvg_str bytes = {(const char *)set.items, set.len * sizeof *set.items};
    fsvg_status status = fsvg_intern_add(arena, &profile->label_sets, bytes, labels);
    FSVG_RELEASE(arena, set);
    return status;
}

uint32_t fsvg_profile_label_value(const fsvg_profile *profile, uint32_t labels, fsvg_str key)
{
    fsvg_labels set = fsvg_profile_labels(profile, labels);
    for (size_t i = 0; i < set.len; i++) {
        if (fsvg_str_equal(fsvg_frames_string(&profile->frames, set.items[i].key), key))
            return set.items[i].value;
    }
    return FSVG_NONE;
}

uint32_t fsvg_profile_find_metric(const fsvg_profile *profile, fsvg_str name)
{
    uint32_t found = fsvg_intern_find(&profile->metric_index, name);
    size_t first_unindexed = profile->metric_index.texts.len;
    for (size_t i = first_unindexed; found == FSVG_NONE && i < profile->metrics.len; i++) {
        if (fsvg_str_is(name, profile->metrics.items[i].name))
            found = (uint32_t)i;
    }
    return found;
}

static fsvg_status index_metrics(fsvg_profile *profile)
{
    if (profile->metrics.len <= MOST_UNINDEXED_METRICS)
        return FSVG_OK;
    for (size_t i = profile->metric_index.texts.len; i < profile->metrics.len; i++)
        FSVG_TRY(fsvg_intern_add(&profile->arena, &profile->metric_index,
                                 fsvg_str_of(profile->metrics.items[i].name), &(uint32_t){0}));
    return FSVG_OK;
}

fsvg_status fsvg_profile_metric(fsvg_profile *profile, fsvg_str name, fsvg_str unit,
                                uint32_t *metric)
{
    name = fsvg_str_split(name, '\0').before;
    FSVG_TRY(index_metrics(profile));
    *metric = fsvg_profile_find_metric(profile, name);
    if (*metric != FSVG_NONE)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_copy(&profile->arena, name, &name));
    FSVG_TRY(fsvg_arena_copy(&profile->arena, unit, &unit));
    *metric = (uint32_t)profile->metrics.len;
    return FSVG_PUSH(&profile->arena, profile->metrics,
                     (fsvg_metric){.name = name.ptr, .unit = unit.ptr});
}

void fsvg_profile_define(fsvg_profile *profile, uint32_t metric, fsvg_meaning meaning)
{
    profile->metrics.items[metric].meaning = meaning;
    profile->metrics.items[metric].is_gauge = fsvg_resource_is_level(meaning.resource);
}

double fsvg_metric_total(const fsvg_metric *metric)
{
    return fsvg_decimal_to_double((fsvg_decimal){metric->sum, metric->scale});
}

void fsvg_metric_count_samples(fsvg_metric *metric, double samples)
{
    metric->meaning.method = FSVG_METHOD_SAMPLED;
    metric->meaning.period = samples > 0 ? fsvg_metric_total(metric) / samples : 0;
}

fsvg_status fsvg_profile_choose_metric(fsvg_profile *profile, const char *name, fsvg_error *err)
{
    uint32_t found = fsvg_profile_find_metric(profile, fsvg_str_of(name));
    for (uint32_t i = 0; i < profile->metrics.len && found == FSVG_NONE; i++) {
        if (fsvg_str_is_any_case(fsvg_str_of(name), profile->metrics.items[i].name))
            found = i;
    }
    if (found != FSVG_NONE) {
        profile->metric = found;
        return FSVG_OK;
    }
    fsvg_output list = fsvg_output_to_memory(&profile->arena);
    for (size_t i = 0; i < profile->metrics.len; i++)
        fsvg_put_format(&list, "%s%s", i ? ", " : "", profile->metrics.items[i].name);
    fsvg_str known;
    FSVG_TRY(fsvg_output_text(&list, &known));
    return fsvg_fail(err, FSVG_ERR_USAGE, "no metric is named \"%s\"; this profile has: %s", name,
                     known.ptr);
}

void fsvg_profile_forget_order(fsvg_profile *profile)
{
    profile->timing = FSVG_TIMING_NONE;
    FSVG_RELEASE(&profile->arena, profile->events);
    for (size_t i = 0; i < profile->metrics.len; i++)
        FSVG_RELEASE(&profile->arena, profile->metrics.items[i].by_event);
}

fsvg_status fsvg_profile_note(fsvg_profile *profile, const char *format, ...)
{
    fsvg_str note;
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(&profile->arena, &note, format, args);
    va_end(args);
    FSVG_TRY(status);
    for (size_t i = 0; i < profile->notes.len; i++) {
        if (fsvg_str_equal(profile->notes.items[i], note))
            return FSVG_OK;
    }
    return FSVG_PUSH(&profile->arena, profile->notes, note);
}
